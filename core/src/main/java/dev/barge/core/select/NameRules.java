package dev.barge.core.select;

import dev.barge.core.names.Glob;
import dev.barge.core.names.NameStarts;
import dev.barge.core.names.Regex;
import dev.barge.core.names.Selection;
import dev.barge.core.names.TopLevel;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rules on names, as a manifest spells them, and the selection that they make. */
final class NameRules {
  static final String INCLUDE = "include";
  static final String EXCLUDE = "exclude";
  static final String INCLUDE_FROM = "include-from";
  static final String EXCLUDE_FROM = "exclude-from";
  static final String INCLUDE_REGEX = "include-regex";
  static final String EXCLUDE_REGEX = "exclude-regex";
  static final String PREFIX = "prefix";
  static final String NO_RECURSIVE = "no-recursive";
  static final String SKIP_TEMPORARY = "skip-temporary";

  static final Set<String> ALL =
      Set.of(
          INCLUDE,
          EXCLUDE,
          INCLUDE_FROM,
          EXCLUDE_FROM,
          INCLUDE_REGEX,
          EXCLUDE_REGEX,
          PREFIX,
          NO_RECURSIVE,
          SKIP_TEMPORARY);

  private static final String TEMPORARY =
      "{_temporary,_temporary_$folder$,*._COPYING_,.distcp.tmp*,__magic,__magic_job-*,"
          + ".hive-staging*,_tmp.*,_task_tmp.*,_impala_insert_staging,"
          + ".spark-staging-*,.sparkStaging,.*.inprogress.*,.Trash,.Trash-*}";

  private NameRules() {}

  static Selection temporary() throws StoreException {
    return Glob.filter(TEMPORARY);
  }

  static Selection selection(Map<String, List<String>> rules) throws StoreException {
    List<Selection> includes = patterns(rules, INCLUDE, INCLUDE_REGEX);
    List<Selection> excludes = patterns(rules, EXCLUDE, EXCLUDE_REGEX);
    if (rules.containsKey(SKIP_TEMPORARY)) {
      excludes.add(temporary());
    }
    // A file of includes that turns out empty must not let everything through.
    if (includes.isEmpty() && rules.containsKey(INCLUDE_FROM)) {
      includes.add(Selection.NONE);
    }
    Selection selection = Selection.matching(includes, excludes);
    if (rules.containsKey(PREFIX)) {
      selection = new NameStarts(rules.get(PREFIX)).and(selection);
    }
    return rules.containsKey(NO_RECURSIVE) ? new TopLevel().and(selection) : selection;
  }

  private static List<Selection> patterns(
      Map<String, List<String>> rules, String globRule, String regexRule) throws StoreException {
    List<Selection> patterns =
        new ArrayList<>(Glob.filters(rules.getOrDefault(globRule, List.of())));
    for (String regex : rules.getOrDefault(regexRule, List.of())) {
      patterns.add(Regex.of(regex));
    }
    return patterns;
  }
}
