package dev.barge.core.names;

import dev.barge.store.StoreCall;
import dev.barge.store.StoreException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Which names a job is about. A directory's name ends in a slash. A pattern that takes too long on
 * a name throws {@link UncheckedIOException}, which {@link #checked} unwraps.
 */
public interface Selection {
  Selection ALL = of(name -> true, directory -> true);
  Selection NONE = of(name -> false, directory -> false);

  boolean selects(String name);

  /** False only if nothing below the directory is selected, so that it need not be listed. */
  boolean mayContain(String directory);

  /** True only if the directory and all that could be below it are selected. */
  default boolean covers(String directory) {
    return false;
  }

  /** True only if nothing in any directory is selected. */
  default boolean topLevelOnly() {
    return false;
  }

  /** Whether a listing shows jobs' locks, which are no part of any tree. */
  default boolean includesLocks() {
    return false;
  }

  /** A list that selects all that this does, if there is one. */
  default @Nullable NameList bound() {
    return null;
  }

  /** The names, in order, that are failures if they are selected and do not exist. */
  default List<String> required() {
    return List.of();
  }

  /** Text that every selected name starts with. */
  default String prefix() {
    return "";
  }

  /** What both select. */
  default Selection and(Selection other) {
    if (this == ALL || other == ALL) {
      return this == ALL ? other : this;
    }
    return new Intersection(this, other);
  }

  /** The same, for a reader that wants a selected directory but nothing that is in it. */
  default Selection outermost() {
    Selection all = this;
    return new Selection() {
      @Override
      public boolean selects(String name) {
        return all.selects(name);
      }

      @Override
      public boolean mayContain(String directory) {
        return !all.selects(directory) && all.mayContain(directory);
      }

      @Override
      public String prefix() {
        return all.prefix();
      }
    };
  }

  /** What is in one of these top-level files or directories, or matches one of the globs. */
  static Selection union(Set<String> names, List<? extends Selection> globs) {
    return new Selection() {
      @Override
      public boolean selects(String name) {
        return isNamed(name) || globs.stream().anyMatch(glob -> glob.selects(name));
      }

      @Override
      public boolean mayContain(String directory) {
        return isNamed(directory) || globs.stream().anyMatch(glob -> glob.mayContain(directory));
      }

      @Override
      public boolean covers(String directory) {
        return isNamed(directory) || globs.stream().anyMatch(glob -> glob.covers(directory));
      }

      private boolean isNamed(String name) {
        int slash = name.indexOf('/');
        return names.contains(slash < 0 ? name : name.substring(0, slash));
      }

      @Override
      public String prefix() {
        return names.isEmpty() && globs.size() == 1 ? globs.get(0).prefix() : "";
      }
    };
  }

  /** What matches an include, if there are any, and no exclude. */
  static Selection matching(
      List<? extends Selection> includes, List<? extends Selection> excludes) {
    Selection included = includes.isEmpty() ? ALL : union(Set.of(), includes);
    if (excludes.isEmpty()) {
      return included;
    }
    Selection excluded = union(Set.of(), excludes);
    return included.and(
        of(name -> !excluded.selects(name), directory -> !excluded.covers(directory)));
  }

  /** Asks selections, and fails if a pattern gives up. */
  static <T> T checked(StoreCall<T> questions) throws StoreException {
    try {
      return questions.run();
    } catch (UncheckedIOException e) {
      throw refusal(e);
    }
  }

  /** Why a pattern gave up. */
  static StoreException refusal(UncheckedIOException thrown) {
    if (thrown.getCause() instanceof StoreException refusal) {
      return refusal;
    }
    throw thrown;
  }

  static Selection of(Predicate<String> selects, Predicate<String> mayContain) {
    return new Selection() {
      @Override
      public boolean selects(String name) {
        return selects.test(name);
      }

      @Override
      public boolean mayContain(String directory) {
        return mayContain.test(directory);
      }
    };
  }
}
