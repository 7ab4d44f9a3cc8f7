package dev.barge.cli.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.history.text.JsonObject;
import dev.barge.store.Secrets;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class ConsoleTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final ByteArrayOutputStream err = new ByteArrayOutputStream();
  private final Secrets secrets = new Secrets();
  private final Console console = new Console(out, err, true, secrets);

  @Test
  void escapesControlCharactersAndKeepsOtherText() {
    console.print("a\nb\r\t\u001b[2J\u009b caf\u00e9");
    assertThat(out.toString(UTF_8)).isEqualTo("a\\nb\\r\\t\\x1b[2J\\x9b caf\u00e9\n");
  }

  @Property(seed = "1", tries = 200)
  void anyTextIsOneLine(@ForAll String text) {
    err.reset();
    console.message(text);
    assertThat(err.toString(UTF_8).chars().filter(Character::isISOControl))
        .containsExactly((int) '\n');
  }

  @Test
  void hidesSecretsInMessagesTracesAndLibraryOutput() {
    secrets.add("top/secret+");
    console.showTraces(true);
    console.error("key top/secret+", new IOException("sent top%2Fsecret%2B"));
    PrintStream library = console.asStream();
    library.print("split top/");
    library.println("secret+");
    assertThat(err.toString(UTF_8))
        .contains("barge: key ***", "sent ***", "split ***")
        .doesNotContain("top/", "top%");
  }

  @Test
  void aMessageErasesTheStatusLine() {
    console.status("1/2 files");
    err.reset();
    console.message("done");
    assertThat(err.toString(UTF_8)).isEqualTo("\r\u001b[Kdone\n");
  }

  @Test
  void jsonKeepsANameExactOnOneLine() {
    console.printJson(new JsonObject().put("name", "a\n\"b\""));
    assertThat(out.toString(UTF_8)).isEqualTo("{\"name\":\"a\\n\\\"b\\\"\"}\n");
  }
}
