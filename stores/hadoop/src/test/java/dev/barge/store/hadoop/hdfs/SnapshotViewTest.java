package dev.barge.store.hadoop.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Ability;
import dev.barge.store.Appending;
import dev.barge.store.BufferedWrites;
import dev.barge.store.Diagnostics;
import dev.barge.store.FileIds;
import dev.barge.store.Renaming;
import dev.barge.store.Snapshotting;
import dev.barge.store.Trash;
import dev.barge.store.Views;
import org.junit.jupiter.api.Test;

class SnapshotViewTest {
  /**
   * It lacks what changes files, what only the live directory is asked for, and ids, which are not
   * compared across snapshots.
   */
  @Test
  void hasEveryOtherAbilityOfTheLiveStore() {
    assertThat(Ability.class.getPermittedSubclasses())
        .filteredOn(
            ability ->
                ability.isAssignableFrom(HdfsStore.class)
                    && !ability.isAssignableFrom(SnapshotView.class))
        .containsExactlyInAnyOrder(
            BufferedWrites.class,
            Trash.class,
            Renaming.class,
            Appending.class,
            Views.class,
            Snapshotting.class,
            Diagnostics.class,
            FileIds.class);
  }
}
