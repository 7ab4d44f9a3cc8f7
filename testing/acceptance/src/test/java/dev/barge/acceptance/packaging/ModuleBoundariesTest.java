package dev.barge.acceptance.packaging;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.ArchRule;
import dev.barge.cli.dialect.Dialects;
import dev.barge.store.StoreProvider;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModuleBoundariesTest {
  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages(
              "dev.barge.store",
              "dev.barge.http",
              "dev.barge.core",
              "dev.barge.formats",
              "dev.barge.history",
              "dev.barge.cli",
              "dev.barge.engine",
              "dev.barge.shim");

  @ParameterizedTest
  @CsvSource({
    "dev.barge.store, ''",
    "dev.barge.store.local.., ''",
    "dev.barge.store.hadoop.., org.apache.hadoop.. dev.barge.http.. org.ietf.jgss.. com.sun.security.auth.module",
    "dev.barge.http.., org.apache.hc.. org.conscrypt.. com.fasterxml.jackson.. com.fasterxml.aalto..",
    "dev.barge.store.s3.., dev.barge.http.. software.amazon.awssdk..",
    "dev.barge.store.oci.., dev.barge.http.. org.bouncycastle..",
    "dev.barge.store.web.., dev.barge.http..",
    "dev.barge.store.gcs.., dev.barge.http.. com.google.auth.. com.google.api.client..",
    "dev.barge.store.azure.., dev.barge.http.. com.microsoft.aad.msal4j",
    "dev.barge.engine, dev.barge.core.cluster dev.barge.shim",
    "dev.barge.core.., org.bouncycastle.asn1.. org.slf4j org.sqlite.. com.fasterxml.jackson.core..",
    "dev.barge.formats.., dev.barge.core.. com.github.luben.zstd.. org.xerial.snappy.. net.jpountz.. io.airlift.compress.. org.apache.commons.compress.. org.apache.parquet..",
    "dev.barge.history.., dev.barge.core.. com.fasterxml.jackson.. de.siegmar.fastcsv.. io.prometheus.metrics..",
    "dev.barge.cli.., dev.barge.core.. dev.barge.history.. picocli.. com.fasterxml.jackson.core.. org.slf4j.."
  })
  void aModuleUsesOnlyTheJdkTheStoreInterfaceAndItsOwnLibraries(String module, String libraries) {
    rule(module, libraries).check(PRODUCT);
  }

  @ParameterizedTest
  @CsvSource({
    "dev.barge.store.hadoop.., org.apache.hadoop",
    "dev.barge.store.s3.., software.amazon.awssdk",
    "dev.barge.cli.., dev.barge.core"
  })
  void theRuleSeesADependencyThatIsNotAllowed(String module, String used) {
    assertThatThrownBy(() -> rule(module, "").check(PRODUCT)).hasMessageContaining(used);
  }

  @Test
  void whatJoinsAClustersClassPathUsesOnlyWhatTheClusterHas() {
    classes()
        .that()
        .resideInAPackage("dev.barge.shim")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(
            "java..",
            "org.jspecify..",
            "dev.barge.shim",
            "org.apache.hadoop..",
            "org.apache.spark..",
            "scala")
        .check(PRODUCT);
  }

  /** A subpackage counts as a package of its own. */
  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.barge.(**)").should().beFreeOfCycles().check(PRODUCT);
  }

  @Test
  void everyModuleIsSeenAndHasARule() {
    assertThat(
            PRODUCT.stream()
                .map(
                    type ->
                        type.getPackageName()
                            .replaceFirst("(core|history|cli|http|hadoop|s3)\\..*", "$1"))
                .distinct())
        .containsOnly(
            "dev.barge.store",
            "dev.barge.http",
            "dev.barge.store.local",
            "dev.barge.store.hadoop",
            "dev.barge.store.s3",
            "dev.barge.store.oci",
            "dev.barge.store.web",
            "dev.barge.store.gcs",
            "dev.barge.store.azure",
            "dev.barge.core",
            "dev.barge.engine",
            "dev.barge.shim",
            "dev.barge.formats",
            "dev.barge.history",
            "dev.barge.cli");
  }

  @Test
  void onlyTheDialectsNameASchemeOrADialect() throws IOException {
    Set<String> words = new TreeSet<>(List.of(Dialects.NAMES.split(" ", -1)));
    for (StoreProvider provider : ServiceLoader.load(StoreProvider.class)) {
      provider.schemes().forEach(name -> words.addAll(List.of(name, name + ":", name + "://")));
    }
    // Any code may speak of local paths, and the metrics' own address starts with http://.
    words.removeAll(List.of("", ":", "://", "file", "file:", "http://"));

    Map<String, String> named = new TreeMap<>();
    for (JavaClass type :
        PRODUCT.that(
            resideInAnyPackage("dev.barge.core..", "dev.barge.history..", "dev.barge.cli.."))) {
      String compiled = compiled(type);
      words.stream()
          .filter(word -> compiled.contains(asConstant(word)))
          .forEach(word -> named.put(type.getName(), word));
    }

    assertThat(named).containsKey(Dialects.class.getName());
    named.keySet().removeIf(name -> name.startsWith("dev.barge.cli.dialect."));
    assertThat(named).isEmpty();
  }

  @Test
  void oneClassLeadsToTheDialects() {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.barge.cli.dialect")
        .and()
        .doNotHaveSimpleName("DialectCommand")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("dev.barge.cli.dialect")
        .check(PRODUCT);
  }

  private static String compiled(JavaClass type) throws IOException {
    try (InputStream in = type.getSource().orElseThrow().getUri().toURL().openStream()) {
      return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
    }
  }

  /** As a class file holds a short text: a tag, two bytes of length, and the text. */
  private static String asConstant(String text) {
    return "\1\0" + (char) text.length() + text;
  }

  private static ArchRule rule(String module, String libraries) {
    String allowed = "java.. javax.. org.jspecify.. dev.barge.store " + module + " " + libraries;
    return classes()
        .that()
        .resideInAPackage(module)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed.strip().split(" ", -1));
  }

  @Test
  void oneClassPlugsTheFeaturesIntoAPass() {
    List<String> features =
        Stream.of("append", "atomic", "incremental", "merging", "transform")
            .map(name -> "dev.barge.core." + name)
            .toList();

    assertThat(PRODUCT)
        .filteredOn(type -> !features.contains(type.getPackageName()))
        .filteredOn(
            type ->
                type.getDirectDependenciesFromSelf().stream()
                    .anyMatch(used -> features.contains(used.getTargetClass().getPackageName())))
        .extracting(type -> type.getName())
        .containsExactly("dev.barge.core.pass.Features");
  }
}
