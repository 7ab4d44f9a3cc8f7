package dev.barge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.format.Codec;
import dev.barge.core.list.Item;
import dev.barge.core.state.IndexRow;
import dev.barge.core.transfer.Existing;
import dev.barge.core.transform.Recompression;
import dev.barge.store.Entry;
import dev.barge.testkit.memory.MemorySite;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  @AutoClose private final MemorySite disk = MemorySite.fileSystem();

  /** Source and target are "size version"; a row is "source-version target-version status". */
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cp     | UPDATE    | 1 s |     |              |         | Copy
          cp     | UPDATE    | 1 s | 2 t |              |         | Copy
          cp     | UPDATE    | 1 s | 1 t |              |         | Compare USUAL
          cp     | UPDATE    | 1 s | 1 t | s t CURRENT  |         | Skip
          cp     | UPDATE    | 1 s | 1 t | s t GONE     |         | Refresh
          cp     | UPDATE    | 1 s | 1 t | s t DOUBTFUL |         | Compare SUSPICIOUS
          cp     | UPDATE    | 1 z | 1 t | s t CURRENT  |         | Copy
          cp     | UPDATE    | 1 z | 1 t | s t CURRENT  | moved   | Compare SUSPICIOUS
          cp     | UPDATE    | 1 s | 1 z | s t CURRENT  |         | Compare SUSPICIOUS
          cp     | UPDATE    | 1 s | 1 t | s t CURRENT  | suspect | Copy
          cp     | OVERWRITE | 1 s | 1 t | s t CURRENT  |         | Copy
          cp     | KEEP      | 1 s | 2 t |              |         | Keep
          cp     | KEEP      | 1 s | 1 t | s t CURRENT  |         | Skip
          cp     | KEEP      | 1 s |     |              |         | Copy
          cp     | SIZE_ONLY | 1 s | 1 t |              |         | Accept
          cp     | SIZE_ONLY | 1 s | 1 t |              | suspect | Copy
          cp     | SIZE_ONLY | 1 s | 2 t |              |         | Copy
          cp     | IMMUTABLE | 1 z | 1 t | s t CURRENT  |         | Compare SUSPICIOUS
          cp     | UPDATE    | 1 s | 2 t |              | gzip    | Compare USUAL
          cp     | UPDATE    | 1 s | 1 t | s t CURRENT  | gzip    | Compare SUSPICIOUS
          mirror | UPDATE    | 1 s | 1 t | s t CURRENT  |         | Skip
          mirror | UPDATE    | 1 s | 1 z | s t CURRENT  |         | Compare SUSPICIOUS
          mv     | UPDATE    | 1 s |     |              |         | Copy
          mv     | UPDATE    | 1 s | 1 t | s t CURRENT  |         | Compare READING_COPY
          mv     | UPDATE    | 1 s | 1 t |              | suspect | Compare READING_COPY
          mv     | KEEP      | 1 s | 1 t |              |         | Keep
          verify | UPDATE    | 1 s |     |              |         | Missing
          verify | UPDATE    | 1 s | 2 t |              |         | Different
          verify | UPDATE    | 1 s | 2 t |              | gzip    | Verify
          verify | UPDATE    | 1 s | 1 t | s t CURRENT  |         | Verify
          """)
  void decidesAFileByItsMatchAlone(
      String command,
      Existing existing,
      String source,
      String target,
      String row,
      String note,
      String step) {
    String[] fields = row == null ? null : row.split(" ");
    FileMatch match =
        new FileMatch(
            new Item("f", file("s/f", source), disk.store(), true),
            target == null ? null : file("t/f", target),
            row == null
                ? null
                : new IndexRow(
                    fields[0], "", fields[1], null, "", IndexRow.Status.valueOf(fields[2]), ""),
            "gzip".equals(note) ? new Recompression.To(Codec.GZIP) : null,
            null,
            null,
            null,
            "suspect".equals(note),
            "moved".equals(note));

    assertThat(Plans.describe(Plans.policy(command, existing, disk.store()).file(match)))
        .isEqualTo(step);
    assertThat(disk.requests()).isEmpty();
  }

  private static Entry file(String path, String sizeAndVersion) {
    String[] fields = sizeAndVersion.split(" ", -1);
    return Entry.file(path, Long.parseLong(fields[0]), 0, fields[1], null);
  }
}
