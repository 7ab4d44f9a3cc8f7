package dev.barge.bench.synthetic;

import dev.barge.store.Access;
import dev.barge.store.Algorithm;
import dev.barge.store.Attributes;
import dev.barge.store.ByteRange;
import dev.barge.store.Checksum;
import dev.barge.store.Details;
import dev.barge.store.Download;
import dev.barge.store.Entry;
import dev.barge.store.Listing;
import dev.barge.store.Location;
import dev.barge.store.Names;
import dev.barge.store.NewFile;
import dev.barge.store.Part;
import dev.barge.store.Payload;
import dev.barge.store.Receipt;
import dev.barge.store.Settings;
import dev.barge.store.Store;
import dev.barge.store.StoreException;
import dev.barge.store.StoreProvider;
import dev.barge.store.Traits;
import dev.barge.store.Upload;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One side of a finished copy, at {@code synthetic://SIDE.LAYOUT.FILES/}. It holds no bytes. */
public final class SyntheticStore implements Store {
  /** Starts the line on which a store, as it closes, tells how many checksums it was asked for. */
  public static final String CHECKSUMS_ASKED = "checksums asked: ";

  private static final int PAGE_ENTRIES = 1_000;
  private static final HexFormat HEX = HexFormat.of();
  private static final Traits TRAITS =
      Traits.fileSystem(Traits.Parts.of(Long.MAX_VALUE), Traits.Requests.NONE);

  /** The source has versions like those of HDFS, and the target like ETags. */
  public enum Side {
    SOURCE,
    TARGET
  }

  /** Found by Barge through {@link java.util.ServiceLoader}. */
  public static final class Provider implements StoreProvider {
    @Override
    public List<String> schemes() {
      return List.of("synthetic");
    }

    @Override
    public Store open(Location location, Settings settings) {
      String[] parts = location.authority().split("\\.", -1);
      return new SyntheticStore(
          Side.valueOf(parts[0]), Layout.valueOf(parts[1]), Long.parseLong(parts[2]));
    }
  }

  private final Side side;
  private final String address;
  private final SyntheticDirectory root;
  private final long firstWriteMillis;
  private final LongAdder checksumsAsked = new LongAdder();

  SyntheticStore(Side side, Layout layout, long files) {
    this.side = side;
    this.address = address(side, layout, files);
    this.root = SyntheticDirectory.root(layout, files);
    // A source that is newer than its copy, or only just written, would have to be read.
    this.firstWriteMillis = side == Side.SOURCE ? 1_600_000_000_000L : 1_700_000_000_000L;
  }

  public static String address(Side side, Layout layout, long files) {
    return "synthetic://" + side + "." + layout + "." + files + "/";
  }

  @Override
  public Traits traits() {
    return TRAITS;
  }

  @Override
  public String identity() {
    return address;
  }

  @Override
  public String uri(String path) {
    return address + path;
  }

  @Override
  public String resolve(String typedPath) {
    return Names.withoutSlash(typedPath);
  }

  @Override
  public @Nullable Entry stat(String path) {
    SyntheticDirectory nearest = root.nearest(Names.asDirectory(path));
    if (nearest.path().equals(Names.asDirectory(path))) {
      return entry(nearest);
    }
    Long child = nearest.fileNamed(path.substring(nearest.path().length()));
    return child == null ? null : entry(nearest, child);
  }

  @Override
  public Listing children(String directory) {
    SyntheticDirectory listed = root.nearest(directory);
    return new Listing() {
      private long position;

      @Override
      public @Nullable List<Entry> nextPage() throws StoreException {
        if (!listed.path().equals(directory)) {
          throw StoreException.vanished(uri(directory));
        }
        List<Entry> page = new ArrayList<>();
        while (position < listed.children() && page.size() < PAGE_ENTRIES) {
          page.add(entry(listed, listed.childAt(position++)));
        }
        return page.isEmpty() ? null : page;
      }
    };
  }

  private Entry entry(SyntheticDirectory directory) {
    return Entry.directory(directory.path(), firstWriteMillis, null);
  }

  private Entry entry(SyntheticDirectory parent, long child) {
    if (!parent.holdsFiles()) {
      return entry(parent.subdirectory(child));
    }
    long number = parent.firstFile() + child;
    SplittableRandom random = new SplittableRandom(~number);
    long size = random.nextLong(1 << 10, 32 << 10);
    long modified = firstWriteMillis + number * 37;
    String version =
        side == Side.SOURCE
            ? (100_000_000 + number) + ":" + size + ":" + modified
            : HEX.toHexDigits(random.nextLong()) + HEX.toHexDigits(random.nextLong());
    return Entry.file(parent.filePath(child), size, modified, version, null);
  }

  @Override
  public Details provenDetails(Entry file) {
    checksumsAsked.increment();
    return new Details(
        List.of(new Checksum(Algorithm.CRC32C, HEX.toHexDigits(file.path().hashCode()))),
        Attributes.of(file.access()));
  }

  @Override
  public @Nullable String nameProblem(String directory, String name) {
    return Names.fileSystemProblem(name);
  }

  @Override
  public Download read(Entry file, ByteRange range) throws StoreException {
    throw refusal(file.path());
  }

  @Override
  public Receipt write(NewFile file, Payload content) throws StoreException {
    throw refusal(file.path());
  }

  @Override
  public Upload begin(NewFile file) throws StoreException {
    throw refusal(file.path());
  }

  @Override
  public void createDirectory(String path, @Nullable Access access) throws StoreException {
    throw refusal(path);
  }

  @Override
  public void delete(String path) throws StoreException {
    throw refusal(path);
  }

  @Override
  public @Nullable Upload resume(NewFile file, String token, Map<Integer, Part> parts)
      throws StoreException {
    throw refusal(file.path());
  }

  @Override
  public boolean removeIfEmpty(String directory) throws StoreException {
    throw refusal(directory);
  }

  private StoreException refusal(String path) {
    return StoreException.invalid(uri(path), "a synthetic store cannot be read or changed");
  }

  @Override
  public void close() {
    System.err.println(CHECKSUMS_ASKED + checksumsAsked.sum());
  }
}
