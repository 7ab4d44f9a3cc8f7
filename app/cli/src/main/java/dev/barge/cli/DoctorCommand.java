package dev.barge.cli;

import dev.barge.cli.console.Console;
import dev.barge.cli.console.ExitCode;
import dev.barge.core.browse.Doctor;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import java.util.Map;

/** {@code barge doctor}. */
record DoctorCommand(CommonOptions options, Console console) {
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
    console.log(location + ": " + finding.step() + (passed ? " ok: " : " FAIL: ") + finding.text());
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
