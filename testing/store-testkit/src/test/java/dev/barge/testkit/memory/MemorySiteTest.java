package dev.barge.testkit.memory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.barge.store.Algorithm;
import dev.barge.store.Appending;
import dev.barge.store.Attributes;
import dev.barge.store.BulkDelete;
import dev.barge.store.ConditionalDelete;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.KeyAccess;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.NewFile;
import dev.barge.store.Payload;
import dev.barge.store.Providers;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreException.Kind;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class MemorySiteTest {
  @AutoClose private final MemorySite bucket = MemorySite.objectStore();
  @AutoClose private final MemorySite disk = MemorySite.fileSystem();
  private final Store store = bucket.store();

  @Test
  void aFaultStrikesOnlyTheChosenRequests() throws IOException {
    Fault fault = bucket.on(Operation.WRITE).path("f").after(1).times(2).fail(Kind.THROTTLED);

    write(store, "f", "first");
    write(store, "other", "other");
    assertFails(Kind.THROTTLED, () -> write(store, "f", "second"));
    assertFails(Kind.THROTTLED, () -> write(store, "f", "third"));
    assertThat(bucket.tree("")).isEqualTo(Map.of("f", "first", "other", "other"));
    write(store, "f", "fourth");

    assertThat(fault.hits()).isEqualTo(2);
    assertThat(bucket.count(Operation.WRITE)).isEqualTo(5);
  }

  @Test
  void aRequestWhoseReplyIsLostHasTakenEffect() throws IOException {
    bucket.with("f").on(Operation.DELETE).loseReply();

    assertFails(Kind.UNAVAILABLE, () -> store.delete("f"));

    assertThat(bucket.names()).isEmpty();
    assertThat(bucket.requests()).containsExactly(new Request(Operation.DELETE, "f"));
  }

  @Test
  void aFileThatIsReplacedAtTheLastMomentIsNotDeleted() throws IOException {
    Entry listed = bucket.with("f", "g").store().stat("f");
    bucket.on(Operation.DELETE).first(() -> bucket.put("f", "theirs"));

    assertFails(Kind.CHANGED, () -> ConditionalDelete.deleteVersion(store, listed));
    assertThat(store.as(BulkDelete.class).deleteTogether(List.of(listed, store.stat("g"))))
        .containsExactly("g");

    assertThat(bucket.tree("")).isEqualTo(Map.of("f", "theirs"));
  }

  @Test
  void aListingGoesOnAfterAFailedPage() throws IOException {
    bucket.withPageSize(2).with("a", "b/1", "b/2", "c/", "d");
    bucket.on(Operation.LIST).after(1).times(1).fail(Kind.UNAVAILABLE);
    Listing listing = store.children("");

    assertThat(listing.nextPage()).extracting(Entry::path).containsExactly("a", "b/");
    assertFails(Kind.UNAVAILABLE, listing::nextPage);
    assertThat(paths(listing)).containsExactly("c/", "d");
  }

  @Test
  void keysAreListedByPrefixAndAfterAKey() throws IOException {
    KeyAccess keys =
        bucket
            .withPageSize(2)
            .with("a", "b/", "b/1", "b/c/2", "b2", "c")
            .store()
            .as(KeyAccess.class);

    assertThat(paths(keys.keys("b/", ""))).containsExactly("b/", "b/1", "b/c/2");
    assertThat(paths(keys.keys("b", "b/1"))).containsExactly("b/c/2", "b2");
    assertThat(keys.statFile("b")).isNull();
  }

  @Test
  void damageShowsOnlyInTheBytes() throws IOException {
    Entry listed = bucket.with("file").store().stat("file");

    bucket.damage("file");

    assertThat(store.stat("file")).isEqualTo(listed);
    assertThat(store.details(listed).checksums())
        .containsExactly(Algorithm.CRC32C.of("file".getBytes(UTF_8)))
        .doesNotContain(Algorithm.CRC32C.of(bucket.bytes("file")));
  }

  @Test
  void aFileSystemNeedsItsDirectories() throws IOException {
    Store files = disk.with("f").store();

    assertFails(Kind.NOT_FOUND, () -> write(files, "missing/f", ""));
    assertFails(Kind.NOT_FOUND, () -> files.children("missing/").nextPage());
    assertFails(Kind.CONFLICT, () -> files.createDirectory("f/d/", null));
  }

  @Test
  void aFileThatGrowsStaysTheSameFile() throws IOException {
    Store files = disk.with("f").store();
    Entry before = files.stat("f");

    files.as(Appending.class).append(before, Payload.of("+".getBytes(UTF_8)), false);

    assertThat(disk.tree("")).isEqualTo(Map.of("f", "f+"));
    assertThat(FileIds.isSameFile(files, before.version(), files.stat("f"))).isTrue();
    assertFails(Kind.CHANGED, () -> files.confirmUnchanged(before));
  }

  @Test
  void itsUriOpensItThroughTheJobsGateUntilItIsClosed() throws IOException {
    AtomicInteger passed = new AtomicInteger();
    Settings settings =
        new Settings(Map.of(), Map.of(), Map.of(), new Secrets()).through(passed::addAndGet);
    Location location = Location.parse(bucket.with("f").uri(""), settings.secrets());

    assertThat(Providers.of(location, settings).open(location, settings).stat("f")).isNotNull();
    assertThat(passed).hasValue(1);

    bucket.close();
    assertThatThrownBy(() -> Providers.of(location, settings).open(location, settings))
        .hasMessageContaining("no open site");
  }

  private static void write(Store store, String path, String text) throws StoreException {
    store.write(
        new NewFile(path, text.length(), Attributes.of(null), "0".repeat(16), false),
        Payload.of(text.getBytes(UTF_8)));
  }

  private static List<String> paths(Listing listing) throws StoreException {
    List<String> paths = new ArrayList<>();
    for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
      page.forEach(entry -> paths.add(entry.path()));
    }
    return paths;
  }

  private static void assertFails(Kind kind, ThrowingCallable call) {
    assertThat(catchThrowableOfType(StoreException.class, call))
        .extracting(StoreException::kind)
        .isEqualTo(kind);
  }
}
