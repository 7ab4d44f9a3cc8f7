package dev.barge.testkit.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.barge.store.Algorithm;
import dev.barge.store.Attribute;
import dev.barge.store.AttributeAccess;
import dev.barge.store.Attributes;
import dev.barge.store.BulkDelete;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.FileIds;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Precondition;
import dev.barge.store.Preserved;
import dev.barge.store.Providers;
import dev.barge.store.Receipt;
import dev.barge.store.Renaming;
import dev.barge.store.Secrets;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.Traits.Flag;
import dev.barge.store.Upload;
import dev.barge.store.Verification;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every store must do. */
public abstract class StoreContract {
  private static final Attributes NO_ATTRIBUTES = Attributes.of(null);

  /** More than two parts in every store. */
  private static final byte[] LARGE = Site.noise((33 << 20) + 5);

  @SuppressWarnings("NullAway.Init") // JUnit sets it.
  @TempDir
  protected Path scratch;

  private Site site;
  private Store store;
  private String root;

  /** An empty place in the store. */
  protected abstract Site newSite() throws IOException;

  /** Whether the store can give a file's checksum without reading it. */
  protected boolean storesChecksums() {
    return true;
  }

  /** The longest that a part of a file of some tens of MiB may be. */
  protected int partBytes() {
    return 16 << 20;
  }

  /** For a file system: whether a version tells which file it is of. */
  protected boolean hasFileIds() {
    return true;
  }

  /** Whether a part cannot pass for another. The HDFS store knows a chunk only by its content. */
  protected boolean tellsPartsByIndex() {
    return true;
  }

  /** Whether several processes can write parts of one upload by its token alone. */
  protected boolean sharesUploads() {
    return !store.traits().realDirectories();
  }

  /** Whether a write that is to replace some version fails once that has been deleted. */
  protected boolean refusesToReplaceADeletedFile() {
    return true;
  }

  /** The odd names that the store must refuse, since it would change them. */
  protected List<String> refusedNames() {
    return List.of();
  }

  @BeforeEach
  void open() throws IOException {
    site = newSite();
    store = openStore();
    root = Names.asDirectory(store.resolve(Location.parse(site.uri(""), new Secrets()).path()));
  }

  /** It shares nothing with the others but the server, like one in another process. */
  private Store openStore() throws IOException {
    Secrets secrets = new Secrets();
    Location location = Location.parse(site.uri(""), secrets);
    Map<String, String> environment =
        Objects.requireNonNullElse(
            site.environment(),
            Map.of("HOME", scratch.toString(), "AWS_EC2_METADATA_DISABLED", "true"));
    Settings settings = new Settings(Map.of(), site.settings(), environment, secrets);
    return Providers.of(location, settings).open(location, settings);
  }

  @AfterEach
  void close() {
    if (store != null) {
      store.close();
    }
  }

  @Test
  void listsOneLevel() throws IOException {
    site.with("d/a", "d/sub/b", "d/empty/", "d2/c");
    assertThat(drain(store.children(root + "d/")))
        .extracting(e -> e.path().substring(root.length()) + " " + e.kind() + " " + e.size())
        .containsExactlyInAnyOrder("d/a FILE 3", "d/sub/ DIRECTORY 0", "d/empty/ DIRECTORY 0");
  }

  @Test
  void listsMoreThanOnePage() throws IOException {
    // Directories, since an empty file costs far more in HDFS.
    List<String> names = IntStream.range(0, 1003).mapToObj(i -> "d" + i + "/").toList();
    site.with("", names);
    assertThat(drain(store.children(root)))
        .extracting(e -> e.path().substring(root.length()))
        .containsExactlyInAnyOrderElementsOf(names);
  }

  @Test
  void statTellsFilesDirectoriesAndNothingApart() throws IOException {
    site.with("dir/file", "dir.txt");
    assertThat(stat("dir/file").isFile()).isTrue();
    assertThat(stat("dir/file").size()).isEqualTo(8);
    assertThat(stat("dir").path()).isEqualTo(root + "dir/");
    assertThat(stat("dir/").isDirectory()).isTrue();
    assertThat(stat("").isDirectory()).isTrue();
    assertThat(store.stat(root + "di")).isNull();
    assertThat(store.stat(root + "missing/file")).isNull();
  }

  @Test
  void statAndListingAgreeOnTheVersion() throws IOException {
    site.with("f");
    // HEAD tells the time in whole seconds.
    long seconds = stat("f").modifiedMillis() / 1000;
    assertThat(drain(store.children(root)))
        .usingRecursiveFieldByFieldElementComparatorIgnoringFields("modifiedMillis")
        .containsExactly(stat("f"))
        .allMatch(listed -> listed.modifiedMillis() / 1000 == seconds);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void publishesOnlyOverWhatWasListed(boolean inParts) throws IOException {
    assertNotPublished(inParts, Precondition.ABSENT, () -> site.put("f", "theirs"));
    assertThat(site.tree("")).isEqualTo(Map.of("f", "theirs"));

    assertNotPublished(
        inParts, Precondition.asListed(stat("f")), () -> site.put("f", "edited again"));
    assertThat(site.tree("")).isEqualTo(Map.of("f", "edited again"));

    publish(inParts, Precondition.asListed(stat("f")), () -> {});
    assertThat(site.bytes("f")).hasSize(inParts ? LARGE.length : 4);

    Precondition deleted = Precondition.asListed(stat("f"));
    store.delete(root + "f");
    if (refusesToReplaceADeletedFile()) {
      assertNotPublished(inParts, deleted, () -> {});
    }
    assertThat(site.tree("")).isEmpty();

    publish(inParts, Precondition.ABSENT, () -> {});
    assertThat(site.leaves("")).containsExactly("f");
  }

  @Test
  void anUploadThatIsTakenUpHasItsNewPreconditionAndCanBePublishedTwice() throws IOException {
    Upload first = store.begin(newFile("f", 4));
    Part part = first.write(0, new Bytes("ours".getBytes(UTF_8)));
    Map<Integer, Part> parts = Map.of(0, part);
    site.put("f", "theirs");

    Upload refused = resume(store, newFile("f", 4, Precondition.ABSENT), first.token(), parts);
    assertFails(
        StoreException.Kind.PRECONDITION_FAILED,
        "f",
        () -> refused.publish(List.of(part), part.crc32c()));
    assertThat(site.bytes("f")).asString(UTF_8).isEqualTo("theirs");
    refused.abort();

    Upload second = store.begin(newFile("f", 4, Precondition.ABSENT));
    Part again = second.write(0, new Bytes("ours".getBytes(UTF_8)));
    Upload allowed =
        resume(
            store,
            newFile("f", 4, Precondition.asListed(stat("f"))),
            second.token(),
            Map.of(0, again));
    for (int i = 0; i < 2; i++) {
      assertThat(allowed.publish(List.of(again), again.crc32c()).version())
          .isEqualTo(stat("f").version());
    }
    assertThat(site.tree("")).isEqualTo(Map.of("f", "ours"));
  }

  @Test
  void aReceiptUnderAPreconditionHasTheVersionThatAListingShows() throws IOException {
    Precondition precondition = Precondition.ABSENT;
    for (String text : List.of("AAAA", "BBBB")) {
      Receipt receipt = store.write(newFile("f", 4, precondition), new Bytes(text.getBytes(UTF_8)));
      List<Entry> listed = drain(store.children(root));
      assertThat(listed).extracting(Entry::version).containsExactly(receipt.version());
      precondition = Precondition.asListed(listed.get(0));
    }
  }

  @Test
  void aFileThatMustBeNewIsRefusedByADirectory() throws IOException {
    assumeTrue(store.traits().realDirectories());
    site.with("f/kept");
    assertFails(
        StoreException.Kind.CONFLICT, "f", () -> publish(false, Precondition.ABSENT, () -> {}));
    assertThat(site.leaves("")).containsExactly("f/kept");
  }

  @Test
  void aRenameNeverReplacesAFile() throws IOException {
    assumeTrue(store.traits().realDirectories());
    site.with("a", "d/b");

    assertFails(
        StoreException.Kind.PRECONDITION_FAILED,
        "d/b",
        () -> Renaming.rename(store, root + "a", root + "d/b"));
    assertThat(site.tree("")).isEqualTo(Map.of("a", "a", "d/b", "d/b"));

    assertThat(Renaming.rename(store, root + "a", root + "d/c")).isTrue();
    assertThat(site.tree("")).isEqualTo(Map.of("d/b", "d/b", "d/c", "a"));
  }

  @Test
  void aRenameMovesATree() throws IOException {
    assumeTrue(store.has(Renaming.class) && store.as(Renaming.class).renamesTrees(root + "e"));
    site.with("d/sub/f");
    assertThat(Renaming.rename(store, root + "d", root + "e")).isTrue();
    assertThat(site.leaves("")).containsExactly("e/sub/f");
  }

  @Test
  void tellsAnEditedFileFromAnotherOfItsName() throws IOException {
    assumeTrue(store.traits().realDirectories());
    site.with("f", "other");
    Entry earlier = stat("f");
    Attributes older =
        NO_ATTRIBUTES.preserving(Preserved.of(Map.of(Attribute.TIMES, "1000000000000")));
    if (hasFileIds()) {
      AttributeAccess.setAttributes(store, earlier, older);
      assertThat(stat("f").version()).isNotEqualTo(earlier.version());
    }
    assertThat(FileIds.isSameFile(store, earlier.version(), stat("f"))).isTrue();
    assertThat(FileIds.isSameFile(store, "", stat("f"))).isTrue();

    store.delete(root + "f");
    Renaming.rename(store, root + "other", root + "f");
    assertThat(FileIds.isSameFile(store, earlier.version(), stat("f"))).isNotEqualTo(hasFileIds());
  }

  @Test
  void keepsOddNames() throws IOException {
    List<String> names = OddNames.and("<'\">");
    refusedNames().forEach(name -> assertThat(store.nameProblem(root, name)).isNotNull());
    names = names.stream().filter(name -> !refusedNames().contains(name)).toList();
    for (String name : names) {
      assertThat(store.nameProblem(root, name)).isNull();
      write(name, name.getBytes(UTF_8));
    }
    assertThat(site.names()).containsExactlyInAnyOrderElementsOf(names);
    for (Entry file : drain(store.children(root))) {
      assertThat(root + new String(read(file, ByteRange.whole(file)), UTF_8))
          .isEqualTo(file.path());
    }
  }

  @Test
  void rejectsANameThatIsTooLong() {
    assertThat(store.nameProblem(root, "n".repeat(1025))).contains("at most");
  }

  @Test
  void keepsAnEmptyFile() throws IOException {
    write("empty", new byte[0]);
    assertThat(site.tree("")).containsExactly(entry("empty", ""));
    assertThat(stat("empty").isFile()).isTrue();
    assertThat(read(stat("empty"), new ByteRange(0, 0))).isEmpty();
  }

  @Test
  void readsRanges() throws IOException {
    byte[] bytes = Site.noise(5 << 20);
    site.put("f", bytes);
    int[][] ranges = {{0, 1}, {513, 70_000}, {(4 << 20) - 3, 7}, {bytes.length - 1, 1}};
    for (int[] range : ranges) {
      assertThat(read(stat("f"), new ByteRange(range[0], range[1])))
          .isEqualTo(Arrays.copyOfRange(bytes, range[0], range[0] + range[1]));
    }
  }

  @Test
  void noticesANewVersionOfTheSameSize() throws IOException {
    write("f", "AAAA".getBytes(UTF_8));
    Entry old = stat("f");
    store.confirmUnchanged(old);
    write("f", "BBBB".getBytes(UTF_8));
    assertThat(stat("f").version()).isNotEqualTo(old.version());
    assertFails(StoreException.Kind.CHANGED, "f", () -> store.confirmUnchanged(old));
    if (store.traits().has(Flag.PINNED_READS)) {
      assertFails(StoreException.Kind.CHANGED, "f", () -> read(old, new ByteRange(1, 2)));
    }
  }

  @Test
  void namesAFileThatVanished() throws IOException {
    site.with("f");
    Entry file = stat("f");
    store.delete(root + "f");
    assertFails(StoreException.Kind.VANISHED, "f", () -> read(file, ByteRange.whole(file)));
    assertFails(StoreException.Kind.VANISHED, "f", () -> store.confirmUnchanged(file));
  }

  @Test
  void storedChecksumsAreThoseOfTheContent() throws IOException {
    byte[] bytes = Site.noise(70_000);
    write("f", bytes);
    List<Checksum> stored = store.provenDetails(stat("f")).checksums();
    assertThat(stored.isEmpty()).isNotEqualTo(storesChecksums());
    assertThat(stored).allMatch(sum -> sum.equals(new Bytes(bytes).checksum(sum.algorithm())));
  }

  @Test
  void writesDeletesAndNewDirectoriesCanBeRepeated() throws IOException {
    site.with("gone");
    for (int i = 0; i < 2; i++) {
      write("f", "text".getBytes(UTF_8));
      store.createDirectory(root + "a/b/", null);
      store.delete(root + "gone");
    }
    assertThat(site.tree("")).containsOnly(entry("f", "text"), entry("a/b/", ""));
  }

  @Test
  void partsComeInAnyOrderAndShowOnlyWhenPublished() throws IOException {
    site.put("f", "old");
    Upload upload = begin("f");
    Part[] parts = new Part[new ByteRange(0, LARGE.length).pieceCount(upload.partBytes())];
    assertThat(parts.length).isGreaterThan(LARGE.length / partBytes());
    for (int turn = 0; turn < parts.length; turn++) {
      int i = upload.inSequence() ? turn : parts.length - 1 - turn;
      parts[i] = upload.write(i, part(upload, i));
    }
    assertThat(site.bytes("f")).asString(UTF_8).isEqualTo("old");
    assertThat(site.names()).filteredOn(name -> !Names.isWorkFile(name)).containsExactly("f");

    // The second call is that of a caller who never learned the first one's outcome.
    for (int i = 0; i < 2; i++) {
      Receipt receipt = upload.publish(List.of(parts), new Bytes(LARGE).checksum(Algorithm.CRC32C));
      assertThat(receipt.verification()).isNotEqualTo(Verification.NONE);
      assertThat(receipt.version()).isEqualTo(stat("f").version());
    }
    assertThat(site.tree("")).containsExactly(entry("f", Site.describe(LARGE)));
  }

  @Test
  void aReceiptHasTheVersionThatAListingShows() throws IOException {
    Receipt receipt = store.write(newFile("f", 4), new Bytes("AAAA".getBytes(UTF_8)));
    assertThat(drain(store.children(root)))
        .extracting(Entry::version)
        .containsExactly(receipt.version());
  }

  @Test
  void anUploadIsTakenUpByItsTokenWithThePartsThatAreStillThere() throws IOException {
    Upload first = begin("f");
    Part kept = first.write(0, part(first, 0));
    Part other = first.write(1, part(first, 1));
    Part forged =
        new Part(
            other.length(),
            kept.crc32c(),
            tellsPartsByIndex() ? kept.token() : other.token(),
            other.verification());

    Upload resumed =
        resume(store, newFile("f", LARGE.length), first.token(), Map.of(0, kept, 1, other));
    assertThat(resumed.holds(0, kept)).isTrue();
    assertThat(resumed.holds(1, forged)).isFalse();
    List<Part> parts = new ArrayList<>(List.of(kept));
    for (int i = 1; i < new ByteRange(0, LARGE.length).pieceCount(resumed.partBytes()); i++) {
      parts.add(resumed.write(i, part(resumed, i)));
    }
    resumed.publish(parts, new Bytes(LARGE).checksum(Algorithm.CRC32C));
    assertThat(site.tree("")).containsExactly(entry("f", Site.describe(LARGE)));
  }

  @Test
  protected void severalProcessesWriteOneUploadAndAnyAttemptAtAPartWillDo() throws IOException {
    assumeTrue(sharesUploads());
    int split = (int) store.traits().partBytes(LARGE.length);
    byte[] whole = Arrays.copyOf(LARGE, split + 5);
    Bytes last = new Bytes(Arrays.copyOfRange(whole, split, whole.length));
    NewFile file = newFile("f", whole.length);
    String token = store.begin(file).token();

    try (Store second = openStore();
        Store third = openStore()) {
      Upload one = resume(store, file, token, Map.of());
      Upload other = resume(second, file, token, Map.of());
      Upload publisher = resume(third, file, token, Map.of());
      List<Part> parts =
          List.of(one.write(0, new Bytes(Arrays.copyOf(whole, split))), other.write(1, last));
      // The receipt of this attempt is lost, though its bytes are the ones that the store keeps.
      one.write(1, last);
      assertThat(resume(third, file, token, Map.of(1, parts.get(1))).holds(1, parts.get(1)))
          .isTrue();

      List<Receipt> receipts = new ArrayList<>();
      Payload late =
          new Bytes(last.bytes) {
            @Override
            public void writeTo(OutputStream out) throws IOException {
              receipts.add(publisher.publish(parts, Algorithm.CRC32C.of(whole)));
              super.writeTo(out);
            }
          };
      // It is under way as the file is published, and the store may take or refuse it.
      Throwable refusal = catchThrowable(() -> other.write(1, late));

      assertThat(receipts).as("after %s", refusal).hasSize(1);
      assertThat(receipts.get(0).verification()).isNotEqualTo(Verification.NONE);
      assertThat(receipts.get(0).version()).isEqualTo(stat("f").version());
    }
    assertThat(site.tree("")).containsExactly(entry("f", Site.describe(whole)));
  }

  @Test
  void aLateAttemptWithOtherBytesIsNeverPublished() throws IOException {
    assumeTrue(!store.traits().realDirectories());
    site.put("f", "old");
    Upload upload = store.begin(newFile("f", 4));
    Part first = upload.write(0, new Bytes("AAAA".getBytes(UTF_8)));
    upload.write(0, new Bytes("BBBB".getBytes(UTF_8)));

    try {
      upload.publish(List.of(first), first.crc32c());
      assertThat(site.tree("")).containsExactly(entry("f", "AAAA"));
    } catch (StoreException e) {
      assertThat(e.kind()).isEqualTo(StoreException.Kind.CORRUPT);
      assertThat(site.tree("")).containsExactly(entry("f", "old"));
      upload.abort();
    }
  }

  @Test
  void anUploadThatStoppedJustBeforeItsRenameKeepsAllItsParts() throws IOException {
    assumeTrue(store.traits().realDirectories());
    Upload first = begin("f");
    Map<Integer, Part> parts = new TreeMap<>();
    for (int i = 0; i < new ByteRange(0, LARGE.length).pieceCount(first.partBytes()); i++) {
      parts.put(i, first.write(i, part(first, i)));
    }
    List<Part> inOrder = List.copyOf(parts.values());
    Checksum crc32c = new Bytes(LARGE).checksum(Algorithm.CRC32C);
    // The directory lets everything happen but the rename, HDFS's concat included.
    site.makeDirectory("f/");
    assertFails(StoreException.Kind.CONFLICT, "f", () -> first.publish(inOrder, crc32c));
    assertThat(site.names()).hasSize(2);
    store.removeIfEmpty(root + "f/");

    Upload resumed = resume(store, newFile("f", LARGE.length), first.token(), parts);

    for (int index = 0; index < inOrder.size(); index++) {
      assertThat(resumed.holds(index, inOrder.get(index))).isTrue();
    }
    assertThat(resumed.workFiles(inOrder))
        .extracting(Entry::size)
        .containsExactly(0L + LARGE.length);
    resumed.publish(inOrder, crc32c);
    assertThat(site.tree("")).containsExactly(entry("f", Site.describe(LARGE)));
  }

  @Test
  void onlyAnEmptyDirectoryIsRemoved() throws IOException {
    site.with("full/f", "empty/", "keep");
    assertThat(store.removeIfEmpty(root + "full/")).isFalse();
    assertThat(store.removeIfEmpty(root + "empty/")).isTrue();
    assertThat(site.leaves("")).containsExactly("full/f", "keep");
  }

  @Test
  void deletingTogetherNamesExactlyWhatItDeleted() throws IOException {
    List<String> doomed = List.of("a&b", "<c>", "end ", "d");
    site.with("", doomed).with("end", "e");
    List<Entry> files = new ArrayList<>();
    for (String name : doomed) {
      files.add(stat(name));
    }
    Set<String> deleted =
        store.has(BulkDelete.class) ? store.as(BulkDelete.class).deleteTogether(files) : Set.of();
    assertThat(deleted.isEmpty()).isEqualTo(store.traits().realDirectories());
    assertThat(site.names())
        .contains("end", "e")
        .hasSize(6 - deleted.size())
        .noneMatch(name -> deleted.contains(root + name));
  }

  @Test
  void aPartWrittenAgainLeavesNoTraceOfTheFirstTry() throws IOException {
    Upload upload = store.begin(newFile("f", 4));
    upload.write(0, new Bytes("AAAA".getBytes(UTF_8)));
    Part again = upload.write(0, new Bytes("BBBB".getBytes(UTF_8)));
    upload.publish(List.of(again), again.crc32c());
    assertThat(site.tree("")).containsExactly(entry("f", "BBBB"));
  }

  @Test
  void abortLeavesNothingAndCanBeRepeated() throws IOException {
    Upload upload = begin("f");
    upload.write(0, part(upload, 0));
    upload.abort();
    upload.abort();
    assertThat(site.names()).isEmpty();
    assertThat(site.openUploads()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 50_000, 99_999})
  void aFailingPayloadPublishesNothing(int bytesBeforeFailure) throws IOException {
    site.put("old", "old");
    StoreException failure = StoreException.changed("the source");
    Payload failing =
        new Bytes(Site.noise(100_000)) {
          @Override
          public void writeTo(OutputStream out) throws IOException {
            out.write(bytes, 0, bytesBeforeFailure);
            throw failure;
          }
        };
    for (String name : List.of("old", "new")) {
      assertThatThrownBy(() -> store.write(newFile(name, failing.length()), failing))
          .isSameAs(failure);
    }
    assertThat(site.tree("")).containsExactly(entry("old", "old"));
  }

  private void assertFails(StoreException.Kind kind, String name, ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            StoreException.class,
            failure -> {
              assertThat(failure.kind()).isEqualTo(kind);
              assertThat(failure.subject()).isEqualTo(site.uri(name));
            });
  }

  /** Writes "f" under a precondition. The other writer acts once the bytes are on their way. */
  private void publish(boolean inParts, Precondition precondition, Step meanwhile)
      throws IOException {
    byte[] bytes = inParts ? LARGE : "ours".getBytes(UTF_8);
    NewFile file = newFile("f", bytes.length, precondition);
    if (!inParts) {
      meanwhile.take();
      store.write(file, new Bytes(bytes));
      return;
    }
    Upload upload = store.begin(file);
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i < new ByteRange(0, LARGE.length).pieceCount(upload.partBytes()); i++) {
      parts.add(upload.write(i, part(upload, i)));
    }
    meanwhile.take();
    try {
      upload.publish(parts, Algorithm.CRC32C.of(LARGE));
    } catch (StoreException e) {
      upload.abort();
      throw e;
    }
  }

  private interface Step {
    void take() throws IOException;
  }

  private void assertNotPublished(boolean inParts, Precondition precondition, Step meanwhile) {
    assertThatThrownBy(() -> publish(inParts, precondition, meanwhile))
        .isInstanceOfSatisfying(
            StoreException.class,
            failure ->
                assertThat(failure.kind()).isEqualTo(StoreException.Kind.PRECONDITION_FAILED));
  }

  private NewFile newFile(String name, long size) {
    return newFile(name, size, Precondition.NONE);
  }

  private NewFile newFile(String name, long size, Precondition precondition) {
    return new NewFile(root + name, size, NO_ATTRIBUTES, "0123456789abcdef", false, precondition);
  }

  private Entry stat(String name) throws StoreException {
    return Objects.requireNonNull(store.stat(root + name), name);
  }

  private static Upload resume(Store store, NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    return Objects.requireNonNull(store.resume(file, token, parts), "the upload is gone");
  }

  private void write(String name, byte[] bytes) throws StoreException {
    store.write(newFile(name, bytes.length), new Bytes(bytes));
  }

  private Upload begin(String name) throws StoreException {
    return store.begin(newFile(name, LARGE.length));
  }

  private static Payload part(Upload upload, int index) {
    ByteRange range = new ByteRange(0, LARGE.length).piece(index, upload.partBytes());
    return new Bytes(Arrays.copyOfRange(LARGE, (int) range.offset(), (int) range.end()));
  }

  private byte[] read(Entry file, ByteRange range) throws StoreException {
    byte[] bytes = new byte[(int) range.length()];
    try (Download download = store.read(file, range)) {
      int done = 0;
      while (done < bytes.length) {
        int count = download.read(bytes, done, bytes.length - done);
        assertThat(count).isPositive();
        done += count;
      }
    }
    return bytes;
  }

  private static List<Entry> drain(Listing listing) throws StoreException {
    List<Entry> entries = new ArrayList<>();
    try (listing) {
      for (List<Entry> page = listing.nextPage(); page != null; page = listing.nextPage()) {
        entries.addAll(page);
      }
    }
    return entries;
  }

  private static class Bytes implements Payload {
    final byte[] bytes;

    Bytes(byte[] bytes) {
      this.bytes = bytes;
    }

    @Override
    public long length() {
      return bytes.length;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
      out.write(bytes);
    }

    @Override
    public Checksum checksum(Algorithm algorithm) {
      return algorithm.of(bytes);
    }
  }
}
