package dev.barge.core.select;

import dev.barge.core.names.NameList;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.time.Clock;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Builds a {@link Filter}. A file is taken if it matches an include (when there is one), matches no
 * exclude, and passes every other rule. The order of the calls does not matter.
 *
 * <pre>{@code
 * Filter recent = Filter.builder().include("*.parquet").skipTemporary().maxAge("7d").build();
 * }</pre>
 */
public final class FilterBuilder {
  private static final String MIN_SIZE = "min-size";
  private static final String MAX_SIZE = "max-size";
  private static final String MIN_AGE = "min-age";
  private static final String MAX_AGE = "max-age";
  private static final String FILES_FROM = "files-from";
  private static final String FILES_FROM0 = "files-from0";

  private static final String INCLUDE_URI = "include-uri";
  static final String EXCLUDE_URI = "exclude-uri";
  private static final String SKIP_LISTED = "skip-listed";
  static final String DIRECTORIES = "/\\z";
  static final String DIRECTORY_MARKERS = "dir-markers";

  private final Map<String, Long> sizesToSkip = new HashMap<>();
  private final Map<String, List<String>> rules = new LinkedHashMap<>();
  private @Nullable List<String> listed;
  private long minSize = Bounds.NONE.minSize();
  private long maxSize = Bounds.NONE.maxSize();
  private @Nullable Clock clock;

  FilterBuilder() {}

  /** Takes what matches the glob. With no slash inside, it matches at any depth. */
  public FilterBuilder include(String glob) {
    return add(NameRules.INCLUDE, glob);
  }

  /** Leaves out what matches the glob. A directory that matches is not listed. */
  public FilterBuilder exclude(String glob) {
    return add(NameRules.EXCLUDE, glob);
  }

  /** Takes the files in whose relative name the regular expression is found. */
  public FilterBuilder includeRegex(String regex) {
    return add(NameRules.INCLUDE_REGEX, regex);
  }

  /** Leaves out the files in whose relative name the regular expression is found. */
  public FilterBuilder excludeRegex(String regex) {
    return add(NameRules.EXCLUDE_REGEX, regex);
  }

  /** Takes only the files whose whole URI matches this regular expression, or another such. */
  public FilterBuilder includeUri(String regex) {
    return add(INCLUDE_URI, regex);
  }

  /** Leaves out what has a URI that matches in whole. A directory's contents are judged apart. */
  public FilterBuilder excludeUri(String regex) {
    return add(EXCLUDE_URI, regex);
  }

  /** Takes only the names that start with this text, or with another such. */
  public FilterBuilder prefix(String text) {
    return add(NameRules.PREFIX, text);
  }

  /** Leaves out each file that has one of these names, and the size given for it. */
  public FilterBuilder skip(Map<String, Long> sizesByName) {
    sizesToSkip.putAll(sizesByName);
    return set(
        SKIP_LISTED, sizesToSkip.size() + " files, " + Integer.toHexString(sizesToSkip.hashCode()));
  }

  /** Takes only files. Directories are made for them, and are neither copied nor removed. */
  public FilterBuilder noEmptyDirectories() {
    return excludeRegex(DIRECTORIES);
  }

  /** Gives every directory a marker in a bucket, and not only the empty ones. */
  public FilterBuilder markDirectories() {
    return set(DIRECTORY_MARKERS, "true");
  }

  /** Includes each glob in a file, one a line. A file with none includes nothing. */
  public FilterBuilder includeFrom(ListFile globs) throws StoreException {
    PatternFile.read(globs).forEach(this::include);
    return add(NameRules.INCLUDE_FROM, globs.name());
  }

  /** Excludes each glob in a file, one a line. */
  public FilterBuilder excludeFrom(ListFile globs) throws StoreException {
    PatternFile.read(globs).forEach(this::exclude);
    return add(NameRules.EXCLUDE_FROM, globs.name());
  }

  /**
   * Takes only the files and directories named in a file, one a line. Names are literal, and
   * relative to the job's one source directory. Each that the source lacks is a failure.
   *
   * @param source the job's source, so that absolute paths and URIs under it work too; or null
   */
  public FilterBuilder filesFrom(ListFile names, @Nullable String source) throws StoreException {
    names.readLines(nameReader(source));
    return add(FILES_FROM, names.name());
  }

  /** As {@link #filesFrom}, for names that each end in NUL and so may hold line breaks. */
  public FilterBuilder filesFrom0(ListFile names, @Nullable String source) throws StoreException {
    names.readNulSeparated(nameReader(source));
    return add(FILES_FROM0, names.name());
  }

  /** As {@link #filesFrom}, for relative names that the caller holds. */
  public FilterBuilder files(Collection<String> names) throws StoreException {
    ListFile.Reader reader = nameReader(null);
    for (String name : names) {
      if (!name.isEmpty()) {
        reader.accept(name);
      }
    }
    return add(FILES_FROM, "(given by the program)");
  }

  /** Takes only the files directly in the directory. */
  public FilterBuilder noRecursive() {
    return set(NameRules.NO_RECURSIVE, "true");
  }

  /** Leaves out trash, and the work files of Hadoop, Hive, Spark, Impala and Flink. */
  public FilterBuilder skipTemporary() {
    return set(NameRules.SKIP_TEMPORARY, "true");
  }

  /** Takes only files of at least this size. */
  public FilterBuilder minSize(long bytes) {
    minSize = bytes;
    return set(MIN_SIZE, Long.toString(bytes));
  }

  /** Takes only files of at most this size. */
  public FilterBuilder maxSize(long bytes) {
    maxSize = bytes;
    return set(MAX_SIZE, Long.toString(bytes));
  }

  /**
   * Takes only files last modified this long ago or earlier.
   *
   * @param age a duration such as {@code 90m}, {@code 36h} or {@code 7d}, or an ISO date or time
   */
  public FilterBuilder minAge(String age) {
    return set(MIN_AGE, age);
  }

  /** Takes only files last modified this long ago or later. The age is as for {@link #minAge}. */
  public FilterBuilder maxAge(String age) {
    return set(MAX_AGE, age);
  }

  /** The source of "now" and of the time zone, in place of the machine's. */
  public FilterBuilder clock(Clock time) {
    clock = time;
    return this;
  }

  /**
   * Makes the filter. Ages count back from this moment, however long the job runs.
   *
   * @throws StoreException if a rule is malformed, or two contradict each other
   */
  public Filter build() throws StoreException {
    if (rules.isEmpty()) {
      return Filter.ALL;
    }
    if (listed != null && rules.containsKey(NameRules.NO_RECURSIVE)) {
      refuseNested(listed);
    }
    return new Filter(
        NameRules.selection(rules),
        listed == null ? null : NameList.of(listed),
        bounds(),
        uris(),
        sizesToSkip.isEmpty() ? Map.of() : new HashMap<>(sizesToSkip),
        rules);
  }

  private @Nullable UriRules uris() throws StoreException {
    return rules.containsKey(INCLUDE_URI) || rules.containsKey(EXCLUDE_URI)
        ? new UriRules(
            rules.getOrDefault(INCLUDE_URI, List.of()), rules.getOrDefault(EXCLUDE_URI, List.of()))
        : null;
  }

  private static void refuseNested(List<String> names) throws StoreException {
    for (String name : names) {
      if (!Names.parent(name).isEmpty()) {
        throw StoreException.invalid(
            "--no-recursive",
            "would leave out the listed name \"" + name + "\". Drop the option, or the name.");
      }
    }
  }

  private Bounds bounds() throws StoreException {
    if (minSize < 0 || maxSize < 0) {
      throw StoreException.invalid("--min-size or --max-size", "cannot be negative.");
    }
    if (minSize > maxSize) {
      throw contradiction(MIN_SIZE, MAX_SIZE);
    }
    long earliest = Bounds.NONE.earliestMillis();
    long latest = Bounds.NONE.latestMillis();
    if (rules.containsKey(MIN_AGE) || rules.containsKey(MAX_AGE)) {
      ZonedDateTime now =
          ZonedDateTime.now(clock == null ? Clock.system(ZoneId.systemDefault()) : clock);
      earliest = cutoff(MAX_AGE, now, earliest);
      latest = cutoff(MIN_AGE, now, latest);
    }
    if (earliest > latest) {
      throw contradiction(MIN_AGE, MAX_AGE);
    }
    return new Bounds(minSize, maxSize, earliest, latest);
  }

  private long cutoff(String rule, ZonedDateTime now, long unset) throws StoreException {
    List<String> age = rules.get(rule);
    return age == null ? unset : Ages.epochMillis("--" + rule, age.get(0), now);
  }

  private static StoreException contradiction(String lower, String upper) {
    return StoreException.invalid(
        "--" + lower, "is more than --" + upper + ", so no file could pass. Swap them.");
  }

  private ListFile.Reader nameReader(@Nullable String source) throws StoreException {
    RelativeNames relative = new RelativeNames(source);
    List<String> names = listed == null ? new ArrayList<>() : listed;
    listed = names;
    return entry -> names.add(relative.of(entry));
  }

  private FilterBuilder add(String rule, String value) {
    rules.computeIfAbsent(rule, unused -> new ArrayList<>()).add(value);
    return this;
  }

  private FilterBuilder set(String rule, String value) {
    rules.put(rule, List.of(value));
    return this;
  }
}
