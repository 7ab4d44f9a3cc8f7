package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Decrypts an account key with the script that Hadoop's shell key provider would run. */
final class ShellKeyProvider {
  private static final long TIME_LIMIT_SECONDS = 60;

  private ShellKeyProvider() {}

  static String plainKey(AzureSettings settings, String stored) throws StoreException {
    Value provider = settings.find("account.keyprovider");
    if (provider == null || provider.text().endsWith("SimpleKeyProvider")) {
      return stored;
    }
    Value script = settings.find("shellkeyprovider.script");
    if (!provider.text().endsWith("ShellDecryptionKeyProvider") || script == null) {
      throw StoreException.invalid(
          provider.key(),
          "must be SimpleKeyProvider, or ShellDecryptionKeyProvider with"
              + " fs.azure.shellkeyprovider.script set.");
    }
    List<String> command = new ArrayList<>(List.of(script.text().split(" +", -1)));
    command.add(stored);
    try {
      return output(command);
    } catch (IOException e) {
      throw StoreException.denied(
          script.key(),
          "did not decrypt the account key: " + StoreException.summary(e) + ". Check the script.");
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new StoreException(Kind.CANCELLED, script.key(), "was stopped.");
    }
  }

  private static String output(List<String> command) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD).start();
    try {
      process.getOutputStream().close();
      if (!process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException("it did not end within " + TIME_LIMIT_SECONDS + " s");
      }
      if (process.exitValue() != 0) {
        throw new IOException("it ended with exit code " + process.exitValue());
      }
      return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    } finally {
      process.destroyForcibly();
    }
  }
}
