// Prints the symbols that Roslyn's parser finds in the files given as arguments.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

CSharpParseOptions options = new(LanguageVersion.Preview);
foreach (string file in args)
{
    // A second parse, with every tested symbol defined, reads the other side of each #if.
    string text = File.ReadAllText(file);
    SyntaxNode root = CSharpSyntaxTree.ParseText(text, options).GetRoot();
    IEnumerable<string> tested = root.DescendantNodes(descendIntoTrivia: true)
        .OfType<ConditionalDirectiveTriviaSyntax>()
        .SelectMany(directive => directive.Condition.DescendantNodesAndSelf().OfType<IdentifierNameSyntax>())
        .Select(name => name.Identifier.Text);
    Declare(root, file + "#");
    Declare(CSharpSyntaxTree.ParseText(text, options.WithPreprocessorSymbols(tested)).GetRoot(), file + "#");
}

static void Declare(SyntaxNode parent, string prefix)
{
    foreach (MemberDeclarationSyntax member in parent.ChildNodes().OfType<MemberDeclarationSyntax>())
    {
        foreach (SyntaxToken name in Names(member))
        {
            Console.WriteLine($"symbol\t{prefix}{name.ValueText}");
        }
        string inner = member is BaseTypeDeclarationSyntax type ? $"{prefix}{type.Identifier.ValueText}." : prefix;
        if (member is RecordDeclarationSyntax { ParameterList: { } properties })
        {
            foreach (ParameterSyntax property in properties.Parameters)
            {
                Console.WriteLine($"symbol\t{inner}{property.Identifier.ValueText}");
            }
        }
        Declare(member, inner);
    }
}

static IEnumerable<SyntaxToken> Names(MemberDeclarationSyntax member) => member switch
{
    BaseTypeDeclarationSyntax type => [type.Identifier],
    DelegateDeclarationSyntax type => [type.Identifier],
    MethodDeclarationSyntax method => [method.Identifier],
    PropertyDeclarationSyntax property => [property.Identifier],
    EventDeclarationSyntax declared => [declared.Identifier],
    EnumMemberDeclarationSyntax constant => [constant.Identifier],
    BaseFieldDeclarationSyntax field => field.Declaration.Variables.Select(variable => variable.Identifier),
    GlobalStatementSyntax { Statement: LocalFunctionStatementSyntax function } => [function.Identifier],
    _ => [],
};
