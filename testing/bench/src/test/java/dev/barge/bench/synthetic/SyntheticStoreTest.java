package dev.barge.bench.synthetic;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.bench.synthetic.SyntheticStore.Side;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SyntheticStoreTest {
  /** Ends in a part-filled directory at every depth. */
  private static final int FILES = 25_150;

  @ParameterizedTest
  @EnumSource(Layout.class)
  void listsEveryFileOnceAndOutOfOrder(Layout layout) throws StoreException {
    Store store = new SyntheticStore(Side.SOURCE, layout, FILES);

    List<String> paths = filesBelow(store, "").stream().map(Entry::path).toList();

    assertThat(paths.stream().distinct().count()).isEqualTo(FILES).isEqualTo(paths.size());
    assertThat(paths.equals(paths.stream().sorted().toList())).isFalse();
    assertThat(store.stat(paths.get(0) + "x")).isNull();
    assertThat(store.stat("date=2020-01-02/hour=02/")).isNull();
  }

  private static List<Entry> filesBelow(Store store, String directory) throws StoreException {
    List<Entry> files = new ArrayList<>();
    try (Listing listing = store.children(directory)) {
      for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
        for (Entry entry : page) {
          assertThat(store.stat(entry.path())).isEqualTo(entry);
          files.addAll(entry.isFile() ? List.of(entry) : filesBelow(store, entry.path()));
        }
      }
    }
    return files;
  }
}
