package dev.barge.store.hadoop.har;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Entry;
import java.util.Map;
import org.junit.jupiter.api.Test;

class IndexLimitsTest {
  @Test
  void aMemberIsAtMostAThousandDeep() {
    IndexParser parser =
        new IndexParser("a.har/", 1, Entry.file("a.har/_index", 0, 0, "1", null), Map.of());
    parser.add("/ dir none 0 0");
    for (int depth = 1; depth <= 1001; depth++) {
      parser.add("/d".repeat(depth) + " dir none 0 0");
    }

    Index index = parser.finish();

    assertThat(index.entry("a.har" + "/d".repeat(1000))).isNotNull();
    assertThat(index.entry("a.har" + "/d".repeat(1001))).isNull();
  }
}
