package dev.barge.core.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.core.list.Item;
import dev.barge.core.list.Restart;
import dev.barge.core.names.KeyRange;
import dev.barge.core.names.Selection;
import dev.barge.core.state.IndexRow;
import dev.barge.core.state.Ledger;
import dev.barge.core.state.MovedFiles;
import dev.barge.core.state.TargetNotes;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreFunction;
import dev.barge.testkit.memory.MemorySite;
import dev.barge.testkit.memory.Operation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiffTest {
  @AutoClose private final MemorySite source = MemorySite.fileSystem();
  @AutoClose private final MemorySite disk = MemorySite.fileSystem().withPageSize(2);
  @AutoClose private final MemorySite bucket = MemorySite.objectStore().withPageSize(2);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          cp     | disk   | a c     | b     | a Copy, b Leave, c Copy
          mirror | disk   | a c     | b     | a Copy, b Delete, c Copy
          mv     | bucket | a c     | b     | a Copy, b Leave, c Copy
          verify | bucket | a c     | a b   | a Verify, b Extra, c Missing
          mirror | disk   | d/a e   | d/z   | d/ Existing IF_UNUSED, d/a Copy, d/z Delete, e Copy
          cp     | bucket | d/a     | d/z   | d/ Existing IF_UNUSED, d/a Copy, d/z Leave
          mirror | bucket | d/      | d/z   | d/ New IF_UNUSED, d/z Delete
          verify | disk   | d/ e/   | e/    | d/ Missing, e/ Existing ON_DEMAND
          cp     | disk   | x/a     | x     | x Leave, x/ Blocked IF_UNUSED, x/a Fail
          mirror | disk   | x/a     | x     | x Delete, x/ New IF_UNUSED, x/a Copy
          cp     | disk   | x       | x/a   | x Fail, x/ Leave, x/a Leave
          mirror | disk   | x       | x/a   | x Copy, x/ Delete, x/a Delete
          mirror | disk   | a       | .Trash/b | a Copy
          """)
  void givesEachNameItsStepInOrder(
      String command, String kind, String sources, String targets, String plan) throws IOException {
    MemorySite target = kind.equals("disk") ? disk : bucket;
    fill(source, "s/", sources);
    fill(target, "t/", targets);

    List<Step> steps = Plans.plan(command, source, target);

    assertThat(steps.get(0).name()).isEmpty();
    assertThat(steps.stream().skip(1).map(step -> step.name() + " " + Plans.describe(step)))
        .containsExactly(plan.split(", "));
    assertThat(target.requests())
        .allMatch(request -> Set.of(Operation.STAT, Operation.LIST).contains(request.operation()));
  }

  private static void fill(MemorySite site, String top, String names) throws IOException {
    site.with(Stream.of(names.split(" ")).map(name -> top + name).toArray(String[]::new));
  }

  @Test
  void aListingThatFailsIsNoEmptyOne() throws IOException {
    fill(source, "s/", "a d/b");
    fill(disk, "t/", "a d/b d/c");
    source.on(Operation.LIST).path("s/d/").fail(StoreException.Kind.DENIED);

    assertThat(Plans.plan("mirror", source, disk))
        .noneMatch(Step.Delete.class::isInstance)
        .anyMatch(Step.Fail.class::isInstance);
  }

  /** The rows that are left once a mirror is planned, of those for these copies. */
  private List<String> rowsAfter(
      MemorySite from,
      Path state,
      Restart restart,
      StoreFunction<Item, Item> listed,
      String... copies)
      throws StoreException {
    try (Ledger ledger = Ledger.open(state, "pair", false, notice -> {}, failure -> {});
        TargetNotes notes = TargetNotes.open(null, disk.store(), true, notice -> {})) {
      for (String name : copies) {
        ledger.index().put(name, new IndexRow("s", "", "t", null, "", IndexRow.Status.CURRENT, ""));
      }
      RecordedState history =
          new RecordedState(
              ledger.index().open(KeyRange.ALL, Selection.ALL),
              notes,
              new MovedFiles(ledger, notes));
      Plans.plan("mirror", from, disk, history, restart, listed);
      return Stream.of(copies).filter(name -> ledger.index().at(name) != null).toList();
    }
  }

  @Test
  void aWalkThatIsToStartOverForgetsNoRow(@TempDir Path state) throws IOException {
    fill(source, "s/", "d/z");
    fill(disk, "t/", "d/a d/merged");
    Restart restart = new Restart();
    StoreFunction<Item, Item> listed =
        item -> {
          if (item.name().equals("d/a")) {
            restart.request(new Restart.Request("A record was met", true));
          }
          return item;
        };

    assertThat(rowsAfter(source, state, restart, listed, "d/merged")).containsExactly("d/merged");
  }

  @Test
  void aFolderMarkerCostsNoRowOfWhatOnlyTheTargetHas(@TempDir Path state) throws IOException {
    bucket.put("s/dt=1_$folder$", new byte[0]);
    fill(disk, "t/", "dt=19/a");

    assertThat(rowsAfter(bucket, state, new Restart(), item -> item, "dt=19/a", "gone"))
        .containsExactly("dt=19/a");
  }

  @Test
  @SuppressWarnings("BanSerializableRead") // It reads what it has just written.
  void aPlanSurvivesATripToAnotherProcess() throws Exception {
    fill(source, "s/", "a d/b empty/ same");
    fill(bucket, "t/", "d/z same");
    List<Step> steps = Plans.plan("mirror", source, bucket);
    List<Store> stores = new ArrayList<>();

    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          {
            enableReplaceObject(true);
          }

          @Override
          protected Object replaceObject(Object object) {
            return object instanceof Store store && stores.add(store)
                ? new StoreNumber(stores.size() - 1)
                : object;
          }
        }) {
      out.writeObject(steps);
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
          {
            enableResolveObject(true);
          }

          @Override
          protected Object resolveObject(Object object) {
            return object instanceof StoreNumber number ? stores.get(number.index()) : object;
          }
        }) {
      assertThat(in.readObject()).isEqualTo(steps);
    }
    assertThat(steps).hasSize(7);
  }

  private record StoreNumber(int index) implements Serializable {}
}
