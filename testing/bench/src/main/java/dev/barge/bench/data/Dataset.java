package dev.barge.bench.data;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.LongStream;

/** The sets of files that rows copy. Names, sizes and content all follow from a seed. */
public enum Dataset {
  FEW_SMALL("2,000 files of 1-32 KiB", random -> random.longs(2_000, kib(1), kib(32) + 1)),
  SMALL("5,000 files of 1-32 KiB", random -> random.longs(5_000, kib(1), kib(32) + 1)),
  MANY_SMALL("50,000 files of 1-32 KiB", random -> random.longs(50_000, kib(1), kib(32) + 1)),
  MANY_TINY("100,000 files of 1-2 KiB", random -> random.longs(100_000, kib(1), kib(2) + 1)),
  FLAT("5,000 small files in one directory", random -> random.longs(5_000, kib(1), kib(32) + 1)),
  DEEP("5,000 small files in a tree 12 deep", random -> random.longs(5_000, kib(1), kib(32) + 1)),
  EMPTY("5,000 empty files", random -> empty(5_000)),
  NEAR_PART_SIZE(
      "64 files within a byte of 8, 16 or 24 MiB",
      random -> random.longs(64, 1, 4).map(parts -> mib(8 * parts) + random.nextLong(-1, 2))),
  MIXED("1,000 files of mixed size, 690 MiB", Dataset::mixedSizes),
  HALF_GIB("One 512 MiB file", random -> LongStream.of(mib(512))),
  ONE_GIB("One 1 GiB file", random -> LongStream.of(mib(1024))),
  TWO_GIB("One 2 GiB file", random -> LongStream.of(mib(2048))),
  EIGHT_GIB("Eight 1 GiB files", random -> LongStream.generate(() -> mib(1024)).limit(8)),
  SMALL_LOGS("20,000 small text files", random -> random.longs(20_000, kib(1), kib(8) + 1)),
  LARGE_LOG("1 GiB of text", random -> LongStream.of(mib(1024))),
  UNEVEN_KEYS("300,000 keys in 10,000 uneven partitions", random -> empty(300_000)),
  HASHED_KEYS("300,000 hashes in one directory", random -> empty(300_000)),
  ONE_KIB("One 1 KiB file", random -> LongStream.of(kib(1))),
  WARM_UP(
      "Files of both kinds",
      random ->
          LongStream.concat(
              random.longs(3_000, kib(1), kib(32)), random.longs(8, mib(32), mib(64))));

  private static final int DEPTH = 12;
  private static final int FILES_A_PARTITION = 20;
  private static final int UNEVEN_PARTITIONS = 10_000;
  private static final int LOGS_A_PARTITION = 200;

  @SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
  private final Function<SplittableRandom, LongStream> sizes;

  private final String title;

  Dataset(String title, Function<SplittableRandom, LongStream> sizes) {
    this.title = title;
    this.sizes = sizes;
  }

  public String title() {
    return title;
  }

  /** The files, most as a table partitioned by date and hour. A lone file has no directories. */
  public List<DataFile> files(long seed) {
    SplittableRandom random = new SplittableRandom(seed * 31 + name().hashCode());
    long[] fileSizes = sizes.apply(random).toArray();
    List<DataFile> files = new ArrayList<>();
    boolean text = this == SMALL_LOGS || this == LARGE_LOG;
    int together = text ? LOGS_A_PARTITION : FILES_A_PARTITION;
    for (int i = 0; i < fileSizes.length; i++) {
      String name =
          this == HASHED_KEYS
              ? HexFormat.of().toHexDigits(random.nextLong()).repeat(2)
              : String.format(
                  Locale.ROOT,
                  "%spart-%05d-%08x.%s",
                  fileSizes.length == 1 ? "" : directory(i, together, random),
                  i % together,
                  random.nextInt(),
                  text ? "log" : "parquet");
      files.add(new DataFile(name, fileSizes[i], random.nextLong(), text));
    }
    return List.copyOf(files);
  }

  private String directory(int index, int together, SplittableRandom random) {
    return switch (this) {
      case FLAT -> "";
      case DEEP -> branch(index / 2);
      case UNEVEN_KEYS -> partition(index < UNEVEN_PARTITIONS ? index : skewedPartition(random));
      default -> partition(index / together);
    };
  }

  /** A tenth of the partitions get over half of the keys, and are scattered among the others. */
  private static int skewedPartition(SplittableRandom random) {
    int rank = (int) (Math.pow(random.nextDouble(), 4) * UNEVEN_PARTITIONS);
    return rank * 7919 % UNEVEN_PARTITIONS;
  }

  private static LongStream empty(int count) {
    return LongStream.generate(() -> 0).limit(count);
  }

  /** A leaf of a binary tree. */
  private static String branch(int index) {
    StringBuilder path = new StringBuilder();
    for (int level = DEPTH - 1; level >= 0; level--) {
      path.append('d').append((index >> level) & 1).append('/');
    }
    return path.toString();
  }

  private static String partition(int index) {
    LocalDate date = LocalDate.of(2025, 1, 1).plusDays(index / 24);
    return String.format(Locale.ROOT, "date=%s/hour=%02d/", date, index % 24);
  }

  /** 900 small files, 90 of a few MiB and 10 of tens of MiB, interleaved, scaled to 690 MiB. */
  private static LongStream mixedSizes(SplittableRandom random) {
    long[] sizes = new long[1_000];
    for (int i = 0; i < sizes.length; i++) {
      if (i % 100 == 50) {
        sizes[i] = random.nextLong(mib(16), mib(64));
      } else if (i % 10 == 0) {
        sizes[i] = random.nextLong(mib(1), mib(3));
      } else {
        sizes[i] = random.nextLong(kib(1), kib(256));
      }
    }
    long drawn = LongStream.of(sizes).sum();
    long[] scaled = LongStream.of(sizes).map(size -> size * mib(690) / drawn).toArray();
    scaled[0] += mib(690) - LongStream.of(scaled).sum();
    return LongStream.of(scaled);
  }

  private static long kib(long count) {
    return count << 10;
  }

  private static long mib(long count) {
    return count << 20;
  }
}
