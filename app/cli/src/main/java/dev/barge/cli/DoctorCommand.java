package dev.barge.cli;

import dev.barge.core.browse.Doctor;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code barge doctor}. */
record DoctorCommand(CommonOptions options, Console console) {
  static CommandSpec spec() {
    CommandSpec spec =
        Cli.command("doctor", "Find why a store cannot be reached, read or written.");
    spec.addPositional(
            PositionalParamSpec.builder()
                .type(List.class)
                .auxiliaryTypes(String.class)
                .arity("1..*")
                .required(true)
                .paramLabel("URI")
                .description("A file or directory in any store.")
                .build())
        .addOption(
            CommonOptions.flag("Also write a small hidden file there, and remove it.", "--write"));
    return CommonOptions.addTo(spec, "Print one JSON object a step.");
  }

  int run() throws StoreException {
    boolean healthy = true;
    for (String text : options.operands()) {
      Location location = options.location(text);
      if (!options.json()) {
        console.print(location.toString());
      }
      healthy &=
          Doctor.examine(
              location,
              options.isOn("--write"),
              options.settings(Map.of()),
              options.tuning(),
              finding -> show(location, finding));
    }
    return healthy ? ExitCode.DONE : ExitCode.FAILED;
  }

  private void show(Location location, Doctor.Finding finding) {
    boolean passed = finding.failure() == null;
    if (options.json()) {
      console.printJson(
          new JsonObject()
              .put("uri", options.secrets().hideIn(location.toString()))
              .put("step", finding.step())
              .put("ok", passed)
              .put("text", options.secrets().hideIn(finding.text())));
    } else {
      console.print(
          "  %-4s  %-10s  %s".formatted(passed ? "ok" : "FAIL", finding.step(), finding.text()));
    }
    console.flush();
    if (!passed && options.verbose()) {
      console.error(finding.text(), finding.failure());
    }
  }
}
