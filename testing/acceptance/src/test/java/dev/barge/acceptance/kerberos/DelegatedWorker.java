package dev.barge.acceptance.kerberos;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Delegating;
import dev.barge.store.Delegation;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Location;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A process that uses stores as told, a line at a time, since Hadoop's login is static. */
final class DelegatedWorker implements AutoCloseable {
  private final Process process;
  private final BufferedReader answers;

  /** Each setting is {@code KEY=VALUE}, and counts as an environment variable too. */
  DelegatedWorker(Path krb5Conf, String... settings) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Djava.security.krb5.conf=" + krb5Conf,
                "-cp",
                System.getProperty("java.class.path"),
                DelegatedWorker.class.getName()));
    command.addAll(List.of(settings));
    process =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.appendTo(new File("target/delegated.log")))
            .start();
    answers = process.inputReader(UTF_8);
  }

  String ask(String... words) throws IOException {
    process.getOutputStream().write((String.join("\t", words) + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
    return answers.readLine();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }

  public static void main(String[] arguments) throws IOException {
    Map<String, String> given = new HashMap<>();
    for (String setting : arguments) {
      given.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
    }
    Settings settings = new Settings(given, Map.of(), given, new Secrets());
    Map<String, Store> stores = new HashMap<>();
    BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = requests.readLine(); line != null; line = requests.readLine()) {
      try {
        System.out.println(obey(line.split("\t", -1), settings, stores));
      } catch (StoreException e) {
        System.out.println("failed: " + e.getMessage());
      }
    }
  }

  private static String obey(String[] words, Settings settings, Map<String, Store> stores)
      throws IOException {
    if (words[0].equals("accept")) {
      settings.accept(new Delegation(words[1], words[2], Duration.parse(words[3])));
      return "done";
    }
    Location location = Location.parse(words[1], settings.secrets());
    Store store = stores.get(words[1]);
    if (store == null) {
      store = Providers.of(location, settings).open(location, settings);
      stores.put(words[1], store);
    }
    String path = store.resolve(location.path());
    switch (words[0]) {
      case "delegate" -> {
        Delegation lent = store.as(Delegating.class).delegate().orElseThrow();
        return String.join("\t", lent.store(), lent.secret(), lent.refreshAfter().toString());
      }
      case "write" -> {
        Payload content = Payload.of(words[2].getBytes(UTF_8));
        store.write(
            new NewFile(path, content.length(), Attributes.of(null), "0".repeat(16), false),
            content);
      }
      case "read" -> {
        Entry file = store.stat(path);
        byte[] bytes = new byte[(int) file.size()];
        try (Download download = store.read(file, ByteRange.whole(file))) {
          return new String(bytes, 0, download.read(bytes, 0, bytes.length), UTF_8);
        }
      }
      case "close" -> stores.remove(words[1]).close();
      default -> throw new IllegalArgumentException(words[0]);
    }
    return "done";
  }
}
