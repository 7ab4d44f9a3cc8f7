package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.dialect.Dialects;
import dev.barge.cli.log.Logging;
import dev.barge.core.Listener;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.ParameterException;

/** Runs the command line of a tool that Barge replaces. */
record DialectCommand(Console console) {
  int run(List<String> arguments, Map<String, String> environment) throws StoreException {
    boolean verbose = arguments.contains("--barge=-v") || arguments.contains("--barge=--verbose");
    console.showTraces(verbose);
    Logging.configure(verbose);
    return Dialects.run(
        arguments.get(0),
        arguments.subList(1, arguments.size()),
        console,
        environment,
        this::runJob);
  }

  private int runJob(List<String> words, Map<String, String> variables, Listener listener)
      throws StoreException {
    String[] arguments = words.toArray(String[]::new);
    CommonOptions options;
    try {
      options =
          new CommonOptions(
              Commands.parser(arguments).parseArgs(arguments).subcommand(),
              variables,
              console.secrets());
    } catch (ParameterException e) {
      throw StoreException.invalid("--barge", Commands.explain(e));
    }
    console.showTraces(options.verbose());
    options.openLog(console);
    return new JobCommand(options, console, listener).run();
  }
}
