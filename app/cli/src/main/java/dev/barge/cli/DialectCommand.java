package dev.barge.cli;

import dev.barge.cli.dialect.CommandContext;
import dev.barge.cli.dialect.Dialects;
import dev.barge.cli.log.Logging;
import dev.barge.core.Listener;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ParameterException;

/** Runs the command line of a tool that Barge replaces. */
record DialectCommand(Console console, Map<String, String> environment, Secrets secrets)
    implements CommandContext {
  int run(List<String> arguments) throws StoreException {
    boolean verbose = arguments.contains("--barge=-v") || arguments.contains("--barge=--verbose");
    console.showTraces(verbose);
    Logging.configure(verbose);
    return Dialects.run(arguments.get(0), arguments.subList(1, arguments.size()), this);
  }

  @Override
  public int run(List<String> words, Map<String, String> variables, Listener listener)
      throws StoreException {
    String[] arguments = words.toArray(String[]::new);
    CommonOptions options;
    try {
      options =
          new CommonOptions(
              Commands.parser(arguments).parseArgs(arguments).subcommand(), variables, secrets);
    } catch (ParameterException e) {
      throw StoreException.invalid("--barge", Commands.explain(e));
    }
    console.showTraces(options.verbose());
    options.openLog(console);
    return new JobCommand(words.get(0), options, console, listener).run();
  }

  @Override
  public void openLog(String command, @Nullable String file, @Nullable String level)
      throws StoreException {
    console.openLog(command, file, level);
  }

  @Override
  public @Nullable Map<String, String> inheritedSettings() throws StoreException {
    String text = environment.get(CommonOptions.INHERITED_SETTINGS);
    return text == null ? null : Settings.parse(CommonOptions.INHERITED_SETTINGS, text);
  }

  @Override
  public void hideSecretsIn(List<String> words) {
    ArgumentSecrets.remember(words, secrets);
  }

  @Override
  public String withoutSecrets(String word) {
    return ArgumentSecrets.hide(word, secrets);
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
    console.error(failure);
  }
}
