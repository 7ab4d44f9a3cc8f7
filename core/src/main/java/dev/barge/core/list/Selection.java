package dev.barge.core.list;

import dev.barge.store.StoreException;
import java.util.List;
import java.util.Set;

/** Which names a job is about. A directory's name ends in a slash. */
public interface Selection {
  Selection ALL = constant(true);
  Selection NONE = constant(false);

  boolean selects(String name);

  /** False only if nothing below the directory is selected, so that it need not be listed. */
  boolean mayContain(String directory);

  /** Text that every selected name starts with. */
  default String prefix() {
    return "";
  }

  /** What both select. */
  default Selection and(Selection other) {
    Selection first = this;
    return new Selection() {
      @Override
      public boolean selects(String name) {
        return first.selects(name) && other.selects(name);
      }

      @Override
      public boolean mayContain(String directory) {
        return first.mayContain(directory) && other.mayContain(directory);
      }

      @Override
      public String prefix() {
        return first.prefix();
      }
    };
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
  static Selection filter(List<String> includes, List<String> excludes) throws StoreException {
    Selection included = includes.isEmpty() ? ALL : union(Set.of(), Glob.filters(includes));
    if (excludes.isEmpty()) {
      return included;
    }
    Selection excluded = union(Set.of(), Glob.filters(excludes));
    return included.and(
        new Selection() {
          @Override
          public boolean selects(String name) {
            return !excluded.selects(name);
          }

          @Override
          public boolean mayContain(String directory) {
            return !excluded.selects(directory);
          }
        });
  }

  private static Selection constant(boolean answer) {
    return new Selection() {
      @Override
      public boolean selects(String name) {
        return answer;
      }

      @Override
      public boolean mayContain(String directory) {
        return answer;
      }
    };
  }
}
