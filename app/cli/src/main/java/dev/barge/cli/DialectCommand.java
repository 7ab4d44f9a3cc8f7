package dev.barge.cli;

import dev.barge.cli.dialect.Dialects;
import dev.barge.cli.dialect.Host;
import dev.barge.core.Listener;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the command line of a tool that Barge replaces. */
final class DialectCommand implements Host {
  private final Cli cli;
  private final Console console;
  private final Map<String, String> environment;
  private final Secrets secrets;
  private boolean verbose;

  DialectCommand(Cli cli, Console console, Map<String, String> environment, Secrets secrets) {
    this.cli = cli;
    this.console = console;
    this.environment = environment;
    this.secrets = secrets;
  }

  int run(List<String> arguments) throws StoreException {
    verbose = arguments.contains("--barge=-v") || arguments.contains("--barge=--verbose");
    Logging.configure(verbose);
    return Dialects.run(arguments.get(0), arguments.subList(1, arguments.size()), this);
  }

  @Override
  public int run(List<String> words, Map<String, String> variables, Listener listener)
      throws StoreException {
    return cli.job(words, variables, listener).run();
  }

  @Override
  public Map<String, String> environment() {
    return environment;
  }

  @Override
  public Secrets secrets() {
    return secrets;
  }

  @Override
  public @Nullable Map<String, String> carriedSettings() throws StoreException {
    String text = environment.get(CommonOptions.CARRIED);
    return text == null ? null : Settings.parse(CommonOptions.CARRIED, text);
  }

  @Override
  public void hideSecretsIn(List<String> words) {
    cli.rememberSecrets(words.toArray(String[]::new));
  }

  @Override
  public String withoutSecrets(String word) {
    return cli.withoutSecrets(word);
  }

  @Override
  public void print(String line) {
    console.print(line);
  }

  @Override
  public void message(String line) {
    console.message(line);
  }

  @Override
  public void error(StoreException failure) {
    console.error(failure.subject() + ": " + failure.reason(), verbose ? failure : null);
  }
}
