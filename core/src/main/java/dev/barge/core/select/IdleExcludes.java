package dev.barge.core.select;

import dev.barge.core.list.Tree;
import dev.barge.core.names.Glob;
import dev.barge.core.names.Regex;
import dev.barge.core.names.Selection;
import dev.barge.store.Names;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Finds the excludes that match none of the names that a listing asks about. */
public final class IdleExcludes {
  private final Set<String> idle = new LinkedHashSet<>();
  private final List<Exclude> patterns = new ArrayList<>();

  /** Globs that end in a plain name, by that name, since a file of them can be long. */
  private final Map<String, List<Exclude>> byLastName = new HashMap<>();

  private record Exclude(String typed, BiPredicate<List<Tree>, String> pattern) {}

  /** Takes some of {@link Filter#excludes}. */
  public IdleExcludes(List<String> excludes) throws StoreException {
    for (String typed : excludes) {
      idle.add(typed);
      int space = typed.indexOf(' ');
      String rule = typed.substring("--".length(), space);
      String text = typed.substring(space + 1);
      if (rule.equals(NameRules.EXCLUDE_FROM)) {
        continue;
      }
      if (rule.equals(FilterBuilder.EXCLUDE_URI)) {
        UriRules uris = new UriRules(List.of(), List.of(text));
        patterns.add(
            new Exclude(
                typed,
                (sides, name) -> sides.stream().anyMatch(side -> uris.leaveOut(side, name))));
        continue;
      }
      boolean isGlob = rule.equals(NameRules.EXCLUDE);
      Selection names = isGlob ? Glob.filter(text) : Regex.of(text);
      String last = Names.withoutSlash(Names.last(text));
      (isGlob && !last.isEmpty() && Glob.isLiteral(text)
              ? byLastName.computeIfAbsent(last, key -> new ArrayList<>(1))
              : patterns)
          .add(new Exclude(typed, (sides, name) -> names.selects(name)));
    }
  }

  /** Each with its option. */
  public synchronized List<String> soFar() {
    return List.copyOf(idle);
  }

  public synchronized boolean isEmpty() {
    return idle.isEmpty();
  }

  /**
   * Selects everything, and must be asked first. Rules on URIs are tried with the URI that a name
   * has, or would have, in each of the sides.
   */
  public Selection on(List<Tree> sides) {
    Predicate<String> watching =
        name -> {
          meet(sides, name);
          return true;
        };
    return Selection.of(watching, watching);
  }

  private synchronized void meet(List<Tree> sides, String name) {
    if (idle.isEmpty()) {
      return;
    }
    patterns.removeIf(exclude -> strike(exclude, sides, name));
    for (String component : name.split("/", -1)) {
      List<Exclude> alike = byLastName.get(component);
      if (alike != null) {
        alike.removeIf(exclude -> strike(exclude, sides, name));
      }
    }
  }

  private boolean strike(Exclude exclude, List<Tree> sides, String name) {
    try {
      if (!exclude.pattern().test(sides, name)) {
        return false;
      }
    } catch (UncheckedIOException tooCostly) {
      // Whether that stops the job is for the filter itself to say.
    }
    idle.remove(exclude.typed());
    return true;
  }
}
