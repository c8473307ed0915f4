import com.pinterest.ktlint.rule.engine.core.api.KtlintKotlinCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jetbrains.kotlin.psi.KtClassOrObject;
import org.jetbrains.kotlin.psi.KtConstructor;
import org.jetbrains.kotlin.psi.KtDeclaration;
import org.jetbrains.kotlin.psi.KtEnumEntry;
import org.jetbrains.kotlin.psi.KtFile;
import org.jetbrains.kotlin.psi.KtNamedDeclaration;
import org.jetbrains.kotlin.psi.KtObjectDeclaration;
import org.jetbrains.kotlin.psi.KtParameter;

/** Prints the symbols that the Kotlin compiler's parser finds in the files given as arguments. */
public final class KotlinOracle {
  private KotlinOracle() {}

  public static void main(String[] files) throws IOException {
    for (String file : files) {
      var text = Files.readString(Path.of(file)).replace("\r\n", "\n");
      var parsed = (KtFile) KtlintKotlinCompiler.INSTANCE.createPsiFileFromText("File.kt", text);
      declare(parsed.getDeclarations(), file + "#");
    }
  }

  private static void declare(List<? extends KtDeclaration> members, String prefix) {
    for (KtDeclaration member : members) {
      if (member instanceof KtObjectDeclaration object && object.isCompanion()) {
        System.out.println("optional\t" + prefix + object.getName());
        declare(object.getDeclarations(), prefix);
      } else if (member instanceof KtNamedDeclaration && !(member instanceof KtConstructor)) {
        System.out.println("symbol\t" + prefix + member.getName());
        if (member instanceof KtClassOrObject type && !(member instanceof KtEnumEntry)) {
          var properties = type.getPrimaryConstructorParameters().stream().filter(KtParameter::hasValOrVar).toList();
          declare(properties, prefix + type.getName() + ".");
          declare(type.getDeclarations(), prefix + type.getName() + ".");
        }
      }
    }
  }
}
