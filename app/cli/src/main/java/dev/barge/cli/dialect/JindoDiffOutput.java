package dev.barge.cli.dialect;

import dev.barge.cli.console.ExitCode;
import dev.barge.core.Listener;
import dev.barge.core.report.Action;
import dev.barge.core.report.Outcome;
import dev.barge.history.records.Row;
import dev.barge.history.text.JsonObject;
import dev.barge.store.Location;
import dev.barge.store.StoreException;
import dev.barge.store.Verification;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The file and the counters of {@code --diff}. */
final class JindoDiffOutput implements DialectOutput {
  private static final List<String> KINDS =
      List.of("DST_MISS", "LENGTH_DIFF", "CHECKSUM_DIFF", "META_DIFF");
  private static final String FAILURE = "DIFF_FAILED";

  private final Invocation call;

  private final Map<String, Long> counts = new ConcurrentHashMap<>();
  private final Counters counters = new Counters();

  /** What the comparison of attributes need not report again. */
  private final Set<String> differing = ConcurrentHashMap.newKeySet();

  private @Nullable StagedFile list;

  /** The first compares contents, and a second, which is a dry run, attributes. */
  private volatile boolean contentsDone;

  private boolean anyStarted;

  JindoDiffOutput(Invocation call) {
    this.call = call;
  }

  @Override
  public void begin() throws StoreException {
    list = call.stage(/* gzip= */ false);
  }

  @Override
  public boolean goesOnAfterProblems() {
    return true;
  }

  @Override
  public void started(Listener.Start start) {
    contentsDone = anyStarted;
    anyStarted = true;
  }

  @Override
  public void finished(Outcome outcome) {
    String kind = contentsDone ? ofAttributes(outcome) : ofContents(outcome);
    if (!contentsDone) {
      counters.add(outcome);
    }
    if (kind == null || (call.words().has("preserveMeta") && !differing.add(outcome.name()))) {
      return;
    }
    counts.merge(kind, 1L, Long::sum);
    JsonObject row = Row.of(outcome, call.console().secrets()).toJson();
    Objects.requireNonNull(list)
        .add(new JsonObject().put("difference", kind).putAll(row)::writeLine);
  }

  private static @Nullable String ofContents(Outcome outcome) {
    return switch (outcome.action()) {
      case MISSING -> "DST_MISS";
      case DIFFERENT ->
          outcome.verification() == Verification.NONE ? "LENGTH_DIFF" : "CHECKSUM_DIFF";
      default -> outcome.error() != null ? FAILURE : null;
    };
  }

  /** Another block size takes a new copy. */
  private static @Nullable String ofAttributes(Outcome outcome) {
    return outcome.error() != null
        ? FAILURE
        : outcome.action() == Action.UPDATED || outcome.action() == Action.REPLACED
            ? "META_DIFF"
            : null;
  }

  @Override
  public int end(boolean succeeded) throws StoreException {
    Map<String, Long> totals = new HashMap<>(Map.of(FAILURE, count(FAILURE)));
    KINDS.forEach(kind -> totals.put(kind, count(kind)));
    Action[] all = {Action.MATCHED, Action.MISSING, Action.DIFFERENT, Action.FAILED};
    totals.put("FILES_EXPECTED", counters.files(all));
    totals.put("BYTES_EXPECTED", counters.bytes(all));
    totals.put("SAME_FILES", counters.files(Action.MATCHED) - count("META_DIFF"));
    totals.put("DIFF_FILES", KINDS.stream().mapToLong(this::count).sum());
    JindoOutput.print(call.console(), totals);
    if (counts.isEmpty()) {
      return succeeded ? ExitCode.DONE : ExitCode.FAILED;
    }
    String time =
        DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss-SSS", Locale.ROOT)
            .format(ZonedDateTime.now(ZoneId.systemDefault()));
    Path file = call.localFile("jindo-distcp-diff-" + time + ".jsonl");
    Objects.requireNonNull(list).publish(call.targets(), Location.local(file.toString()));
    call.message("The differences are in " + file);
    return ExitCode.FAILED;
  }

  private long count(String kind) {
    return counts.getOrDefault(kind, 0L);
  }
}
