package dev.barge.bench.synthetic;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongFunction;
import java.util.stream.LongStream;

/** How a synthetic tree is divided into directories. */
public enum Layout {
  FLAT,
  DEEP;

  private static final LocalDate FIRST_DAY = LocalDate.of(2020, 1, 1);

  /**
   * One depth of directories, each of which has up to {@code files} files below it.
   *
   * @param numbers the position of each name, so that a look-up costs the same in any size of tree
   */
  record Level(long files, List<String> names, Map<String, Long> numbers) {
    static Level of(long files, long width, LongFunction<String> name) {
      List<String> names = LongStream.range(0, width).mapToObj(name).toList();
      Map<String, Long> numbers = new HashMap<>();
      names.forEach(one -> numbers.put(one, (long) numbers.size()));
      return new Level(files, names, numbers);
    }
  }

  List<Level> levels(long files) {
    if (this == FLAT) {
      return List.of();
    }
    Level buckets = Level.of(100, 10, bucket -> "customer_bucket=" + bucket);
    Level hours = Level.of(1_000, 24, hour -> (hour < 10 ? "hour=0" : "hour=") + hour);
    Level days = Level.of(24_000, files / 24_000 + 1, day -> "date=" + FIRST_DAY.plusDays(day));
    return List.of(days, hours, buckets);
  }
}
