package dev.barge.store.hadoop.metadata;

import dev.barge.store.ByteRange;
import dev.barge.store.Entry;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.BlockLocation;
import org.jspecify.annotations.Nullable;

/** Which hosts hold a range. The blocks of the last few files are kept, for their other ranges. */
public final class BlockHosts {
  private static final int MAX_BLOCKS = 50_000;
  private static final int MAX_HOSTS = 3;

  private final Locator locator;
  private final Map<Entry, NavigableMap<Long, Block>> recent =
      new LinkedHashMap<>(16, 0.75f, /* accessOrder= */ true);
  private int remembered;

  /** Asks the NameNode about a whole file. */
  public interface Locator {
    BlockLocation[] locate(Entry file) throws IOException;
  }

  private record Block(long offset, long end, List<String> hosts) {}

  public BlockHosts(Locator locator) {
    this.locator = locator;
  }

  public List<String> of(Entry file, ByteRange range) throws IOException {
    Map<String, Long> held = new HashMap<>();
    for (Block block : range.length() == 0 ? List.<Block>of() : around(blocks(file), range)) {
      long shared = Math.min(block.end(), range.end()) - Math.max(block.offset(), range.offset());
      if (shared > 0) {
        block.hosts().forEach(host -> held.merge(host, shared, Long::sum));
      }
    }
    return held.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(MAX_HOSTS)
        .map(Map.Entry::getKey)
        .toList();
  }

  private static Collection<Block> around(NavigableMap<Long, Block> blocks, ByteRange range) {
    return blocks
        .subMap(Objects.requireNonNullElse(blocks.floorKey(range.offset()), 0L), range.end())
        .values();
  }

  private NavigableMap<Long, Block> blocks(Entry file) throws IOException {
    NavigableMap<Long, Block> blocks = recall(file);
    if (blocks == null) {
      blocks = new TreeMap<>();
      for (BlockLocation at : locator.locate(file)) {
        // No host holds much of an erasure-coded block.
        if (!at.isStriped()) {
          List<String> hosts = Stream.of(at.getHosts()).distinct().toList();
          blocks.put(
              at.getOffset(), new Block(at.getOffset(), at.getOffset() + at.getLength(), hosts));
        }
      }
      remember(file, blocks);
    }
    return blocks;
  }

  private synchronized @Nullable NavigableMap<Long, Block> recall(Entry file) {
    return recent.get(file);
  }

  private synchronized void remember(Entry file, NavigableMap<Long, Block> blocks) {
    for (var oldest = recent.values().iterator(); remembered > MAX_BLOCKS; oldest.remove()) {
      remembered -= oldest.next().size() + 1;
    }
    if (recent.putIfAbsent(file, blocks) == null) {
      remembered += blocks.size() + 1;
    }
  }
}
