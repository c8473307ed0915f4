import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.NewClassTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.tools.ToolProvider;

/** Prints the symbols and calls that javac finds in the files given as arguments. */
public final class JavaOracle extends TreePathScanner<Void, String> {
  private final Trees trees;
  private final Map<Tree, String> names = new HashMap<>();
  private final Map<Element, String> symbols = new HashMap<>();

  private JavaOracle(Trees trees) {
    this.trees = trees;
  }

  public static void main(String[] files) throws IOException {
    var compiler = ToolProvider.getSystemJavaCompiler();
    var manager = compiler.getStandardFileManager(null, null, null);
    // Dependencies are missing, so javac must go on past its errors.
    var options = List.of("-proc:none", "-XDshould-stop.ifError=FLOW");
    var task = (JavacTask) compiler.getTask(null, manager, ignored -> {}, options, null, manager.getJavaFileObjects(files));
    var oracle = new JavaOracle(Trees.instance(task));
    var units = task.parse();
    for (CompilationUnitTree unit : units) {
      var file = Path.of("").toAbsolutePath().relativize(Path.of(unit.getSourceFile().toUri()));
      oracle.declare(unit.getTypeDecls(), file + "#");
    }
    task.analyze();
    for (CompilationUnitTree unit : units) {
      oracle.resolve(new TreePath(unit), unit.getTypeDecls());
    }
    for (CompilationUnitTree unit : units) {
      oracle.scan(unit, null);
    }
  }

  /** Runs before the analysis, which adds members that nobody wrote. */
  private void declare(List<? extends Tree> members, String prefix) {
    for (Tree member : members) {
      if (member instanceof ClassTree type) {
        declare(type.getMembers(), name(type, prefix + type.getSimpleName()) + ".");
      } else if (member instanceof MethodTree method && method.getReturnType() != null) {
        name(method, prefix + method.getName());
      } else if (member instanceof VariableTree field) {
        name(field, prefix + field.getName());
      }
    }
  }

  private String name(Tree tree, String symbol) {
    names.put(tree, symbol);
    System.out.println("symbol\t" + symbol);
    return symbol;
  }

  private void resolve(TreePath parent, List<? extends Tree> members) {
    for (Tree member : members) {
      var path = new TreePath(parent, member);
      if (names.containsKey(member)) {
        symbols.put(trees.getElement(path), names.get(member));
      }
      if (member instanceof ClassTree type) {
        resolve(path, type.getMembers());
      }
    }
  }

  @Override
  public Void scan(Tree tree, String caller) {
    return super.scan(tree, names.getOrDefault(tree, caller));
  }

  @Override
  public Void visitMethodInvocation(MethodInvocationTree call, String caller) {
    report(caller, trees.getElement(getCurrentPath()));
    return super.visitMethodInvocation(call, caller);
  }

  @Override
  public Void visitNewClass(NewClassTree call, String caller) {
    report(caller, trees.getElement(new TreePath(getCurrentPath(), call.getIdentifier())));
    return super.visitNewClass(call, caller);
  }

  private void report(String caller, Element callee) {
    if (callee != null && callee.getKind() == ElementKind.CONSTRUCTOR) {
      callee = callee.getEnclosingElement();
    }
    var path = getCurrentPath();
    boolean written = trees.getSourcePositions().getEndPosition(path.getCompilationUnit(), path.getLeaf()) >= 0;
    if (written && caller != null && callee != null && symbols.containsKey(callee)) {
      System.out.println("call\t" + caller + " -> " + symbols.get(callee));
    }
  }
}
