package dev.barge.core.select;

import dev.barge.core.list.Item;
import dev.barge.core.list.Tree;
import dev.barge.core.names.NameList;
import dev.barge.core.names.Selection;
import dev.barge.store.Entry;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Which files a job is about. Names are matched as they will be under the target. Start with {@link
 * #builder}. A filter never changes, and any thread may use it.
 */
public final class Filter {
  public static final Filter ALL =
      new Filter(Selection.ALL, null, Bounds.NONE, null, Map.of(), Map.of());

  private final Selection names;
  private final @Nullable NameList listed;
  private final Bounds bounds;
  private final @Nullable UriRules uris;
  private final Map<String, Long> sizesToSkip;
  private final Map<String, List<String>> rules;
  private final Selection inSource;
  private final Selection inTarget;

  Filter(
      Selection names,
      @Nullable NameList listed,
      Bounds bounds,
      @Nullable UriRules uris,
      Map<String, Long> sizesToSkip,
      Map<String, List<String>> rules) {
    this.names = names;
    this.listed = listed;
    this.bounds = bounds;
    this.uris = uris;
    this.sizesToSkip = sizesToSkip;
    Map<String, List<String>> copy = new LinkedHashMap<>();
    rules.forEach((rule, values) -> copy.put(rule, List.copyOf(values)));
    this.rules = Collections.unmodifiableMap(copy);
    this.inSource = listed == null ? names : listed.mustExist().and(names);
    this.inTarget = listed == null ? names : listed.and(names);
  }

  /** A builder with no rules, which takes every file. */
  public static FilterBuilder builder() {
    return new FilterBuilder();
  }

  /** The rules on names alone, out of what {@link #rules} gave. */
  public static Filter ofNameRules(Map<String, List<String>> rules) throws StoreException {
    Map<String, List<String>> onNames = new LinkedHashMap<>(rules);
    onNames.keySet().retainAll(NameRules.ALL);
    return new Filter(NameRules.selection(onNames), null, Bounds.NONE, null, Map.of(), onNames);
  }

  /** The names that {@link FilterBuilder#skipTemporary} leaves out. */
  public static Selection temporary() throws StoreException {
    return NameRules.temporary();
  }

  /** What to list in the sources. */
  public Selection inSource() {
    return inSource;
  }

  /** What to list in the target: the same names, of which none has to exist. */
  public Selection inTarget() {
    return inTarget;
  }

  /** A source, less what {@link #inSource} and the rules on URIs leave out. */
  public Tree applyTo(Tree source) {
    Selection selection = source.selection().and(inSource);
    return source.selecting(uris == null ? selection : selection.and(uris.inSource(source)));
  }

  /** {@link #inTarget()}, less what the rules on URIs leave out of these sources. */
  public Selection inTarget(List<Tree> sources, Store target, String directory) {
    return uris == null ? inTarget : inTarget.and(uris.inTarget(sources, target, directory));
  }

  /** Whether some rules need more than a name, and so are not in {@link #inTarget()}. */
  public boolean goesByUris() {
    return uris != null;
  }

  /** Each exclude that the user wrote, as its option, a space and its pattern. */
  public List<String> excludes() {
    List<String> all = new ArrayList<>();
    for (String rule :
        List.of(NameRules.EXCLUDE, NameRules.EXCLUDE_REGEX, FilterBuilder.EXCLUDE_URI)) {
      rules.getOrDefault(rule, List.of()).forEach(pattern -> all.add("--" + rule + " " + pattern));
    }
    if (!rules.containsKey(NameRules.EXCLUDE)) {
      // A file that has lost its lines spares as little as a mistyped one.
      rules
          .getOrDefault(NameRules.EXCLUDE_FROM, List.of())
          .forEach(file -> all.add("--" + NameRules.EXCLUDE_FROM + " " + file));
    }
    all.removeAll(List.of("--" + NameRules.EXCLUDE_REGEX + " " + FilterBuilder.DIRECTORIES));
    return all;
  }

  /** Whether a source file was listed, with its size, as one to leave out. */
  public boolean skips(Item file) {
    Long size = sizesToSkip.isEmpty() ? null : sizesToSkip.get(file.name());
    return size != null && size == file.entry().size();
  }

  /** Whether every directory is to have a marker in a bucket, and not only an empty one. */
  public boolean marksDirectories() {
    return rules.containsKey(FilterBuilder.DIRECTORY_MARKERS);
  }

  /** Whether a file is within the bounds on size and age. */
  public boolean admits(Entry file) {
    return bounds.admit(file);
  }

  /** Whether the filter has a list of names, which {@link #rules} does not spell out. */
  public boolean listsNames() {
    return listed != null;
  }

  /** This filter, narrowed to these files and directories. One that does not exist is no error. */
  public Filter narrowedTo(Collection<String> only) {
    return narrowedTo(NameList.of(only));
  }

  /** This filter, narrowed to what is also selected here. */
  public Filter narrowedTo(Selection only) {
    return new Filter(only.and(names), listed, bounds, uris, sizesToSkip, rules);
  }

  public boolean hasMinSize() {
    return bounds.minSize() > 0;
  }

  /** Whether a file's passing depends on the time of the job. */
  public boolean goesByAge() {
    return bounds.earliestMillis() != Bounds.NONE.earliestMillis()
        || bounds.latestMillis() != Bounds.NONE.latestMillis();
  }

  /**
   * Every rule that is set, by the name of its option. Empty if all files pass. Globs from files
   * are under {@code include} and {@code exclude}, and a flag has the value {@code true}.
   */
  public Map<String, List<String>> rules() {
    return rules;
  }
}
