package dev.barge.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.store.Secrets;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TyposTest {
  private static String refusal(String... arguments) {
    ByteArrayOutputStream output = new ByteArrayOutputStream();
    Secrets secrets = new Secrets();
    int exit =
        new Cli(new Console(output, output, false, secrets), Map.of(), secrets).run(arguments);
    assertThat(exit).isEqualTo(ExitCode.REFUSED);
    return output.toString(StandardCharsets.UTF_8);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "ls . -D fs.s3a.secret.key TOP/SECRET",
        "ls . -Dfs.s3a.secret.key =TOP/SECRET",
        "cp -D fs.s3a.secret.key= TOP/SECRET . target/never",
        "cp --dst-conf=fs.s3a.session.token = TOP/SECRET . target/never",
        "cp . s3//id:TOP/SECRET@bucket"
      })
  void aSecretIsNotEchoed(String command) {
    assertThat(refusal(command.split(" "))).startsWith("barge: ").doesNotContain("TOP/SECRET");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " s3://bucket/out",
        "s3//bucket/out",
        "hdfs;//host/out",
        "~/out",
        "s3:bucket/out",
        "gs//bucket",
        "my_remote:/out",
        "minio:bucket/out"
      })
  void aMistypedTargetIsNotTakenForALocalDirectory(String target) {
    assertThat(refusal("cp", "--dry-run", "src", target)).contains("mistyped");
  }

  @Test
  void aNameWithATimeInItIsNoRemotePlace() {
    assertThat(refusal("cp", "--dry-run", "missing", "backup-2027-01-02T10:30"))
        .contains("no such file");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "cp --dryrun a b | Did you mean --dry-run?",
        "mirror --exlcude=x a b | Did you mean --exclude?",
        "cp -json a b | Did you mean --json?",
        "cp -Dbarge.atempts=1 a b | Did you mean barge.attempts?",
        "miror a b | Did you mean mirror?",
        "s3distcp | Did you mean s3-dist-cp?",
        "cp --frobnicate a b | --frobnicate. See barge cp --help.",
        "cp --preserve owner a b | as in --preserve=owner.",
        "cp a b --preserve mode,times | as in --preserve=mode,times."
      })
  void whatWasMeantIsSuggested(String command, String advice) {
    assertThat(refusal(command.split(" "))).contains(advice);
  }
}
