package dev.barge.core.select;

import dev.barge.core.list.Tree;
import dev.barge.core.names.BoundedPattern;
import dev.barge.core.names.Selection;
import dev.barge.store.Names;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Regular expressions that must match the whole of a source's URI. As in Hadoop, a directory's has
 * no trailing slash, and a local path may be written with {@code file:} before it.
 */
public final class UriRules {
  /** Ends in {@code .*}, and has no alternative or look-around that what follows could upset. */
  private static final Pattern OPEN_ENDED =
      Pattern.compile("(?s)(?!.*(?:[|$]|\\(\\?|\\\\[QbBzZc])).*(?<!\\\\)\\.\\*");

  private final List<BoundedPattern> includes = new ArrayList<>();
  private final List<BoundedPattern> excludes = new ArrayList<>();
  private final List<BoundedPattern> openEndedExcludes = new ArrayList<>();

  public UriRules(List<String> toInclude, List<String> toExclude) throws StoreException {
    BoundedPattern.requireFew(toInclude.size() + toExclude.size());
    for (String regex : toInclude) {
      includes.add(compile(regex));
    }
    for (String regex : toExclude) {
      BoundedPattern pattern = compile(regex);
      excludes.add(pattern);
      if (OPEN_ENDED.matcher(regex).matches()) {
        openEndedExcludes.add(pattern);
      }
    }
  }

  public static void requireValid(String regex) throws StoreException {
    compile(regex);
  }

  private static BoundedPattern compile(String regex) throws StoreException {
    if (regex.isEmpty()) {
      throw StoreException.invalid("a rule on URIs", "needs a pattern, not empty text.");
    }
    return BoundedPattern.compile(regex, regex, " For any text, write .* and not *");
  }

  /** What the rules take of one source. */
  public Selection inSource(Tree source) {
    return Selection.of(
        name -> !isIn(source, name) || takes(uri(source, name)),
        directory -> !isIn(source, directory) || mayTakeBelow(uri(source, directory)));
  }

  /**
   * What some source would have had taken if it had the name. An exclude also spares what has a
   * matching URI in the target.
   */
  public Selection inTarget(List<Tree> sources, Store target, String directory) {
    Map<String, List<Tree>> byName = sources.stream().collect(Collectors.groupingBy(Tree::name));
    return Selection.of(
        name ->
            inAnySource(byName, name, this::takes)
                && !any(
                    excludes, Names.withoutSlash(target.uri(directory + name)), Matcher::matches),
        name -> inAnySource(byName, name, this::mayTakeBelow));
  }

  private boolean inAnySource(Map<String, List<Tree>> byName, String name, Predicate<String> test) {
    int slash = name.indexOf('/');
    String top = slash < 0 ? name : name.substring(0, slash + 1);
    boolean hasSource = false;
    for (String sourceName : List.of("", top)) {
      for (Tree source : byName.getOrDefault(sourceName, List.of())) {
        if (test.test(uri(source, name))) {
          return true;
        }
        hasSource = true;
      }
    }
    return !hasSource && includes.isEmpty();
  }

  /** Whether the rules leave out a name of this tree, or all that is below it. */
  public boolean leaveOut(Tree tree, String name) {
    return isIn(tree, name)
        && (!takes(uri(tree, name)) || (name.endsWith("/") && !mayTakeBelow(uri(tree, name))));
  }

  private static boolean isIn(Tree source, String name) {
    return name.startsWith(source.name());
  }

  private static String uri(Tree source, String name) {
    return source.store().uri(source.pathOf(name));
  }

  private boolean takes(String uri) {
    String bare = Names.withoutSlash(uri);
    return (includes.isEmpty() || any(includes, bare, Matcher::matches))
        && !any(excludes, bare, Matcher::matches);
  }

  private boolean mayTakeBelow(String directory) {
    return (includes.isEmpty()
            || any(includes, directory, matcher -> matcher.matches() || matcher.hitEnd()))
        && !any(openEndedExcludes, directory, Matcher::matches);
  }

  private static boolean any(List<BoundedPattern> patterns, String uri, Predicate<Matcher> test) {
    for (BoundedPattern pattern : patterns) {
      if (pattern.test(uri, test) || (uri.startsWith("/") && pattern.test("file:" + uri, test))) {
        return true;
      }
    }
    return false;
  }
}
