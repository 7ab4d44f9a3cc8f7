package dev.barge.store.azure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.http.Xml;
import dev.barge.http.objects.Etags;
import dev.barge.http.objects.Request;
import dev.barge.store.Algorithm;
import dev.barge.store.OrNull;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Blocks of one blob, in order. */
record BlockList(List<Block> blocks) {
  /** The ID is in base64. */
  record Block(String id, long size) {}

  /** What the server has of a blob. */
  record OfBlob(BlockList committed, BlockList uncommitted, String version) {}

  /**
   * Asks for the committed, the uncommitted or all blocks. Null if the server will not say, as of a
   * blob that is missing, archived or of another type, or to a user who may only write.
   */
  static @Nullable OfBlob fetch(Container container, String blob, String which)
      throws StoreException {
    Request request =
        Request.object("GET", blob).query("comp", "blocklist").query("blocklisttype", which);
    return OrNull.ifRefused(
        () ->
            container.xml(
                request,
                "BlockList",
                (lists, reply) ->
                    new OfBlob(
                        read(lists.child("CommittedBlocks")),
                        read(lists.child("UncommittedBlocks")),
                        Etags.in(reply.headers()))));
  }

  private static BlockList read(Xml list) throws IOException {
    List<Block> blocks = new ArrayList<>();
    for (Xml block : list.children()) {
      blocks.add(new Block(block.required("Name"), Long.parseLong(block.required("Size"))));
    }
    return new BlockList(blocks);
  }

  /** The body of Put Block List. "Latest" also finds committed blocks, so it can be repeated. */
  byte[] document() {
    StringBuilder xml = new StringBuilder("<?xml version=\"1.0\" encoding=\"utf-8\"?><BlockList>");
    blocks.forEach(block -> xml.append("<Latest>").append(block.id()).append("</Latest>"));
    return xml.append("</BlockList>").toString().getBytes(UTF_8);
  }

  /** The MD5, in hex, of a line "ID SIZE" for each block. */
  String digest() {
    StringBuilder lines = new StringBuilder();
    blocks.forEach(block -> lines.append(block.id()).append(' ').append(block.size()).append('\n'));
    return Algorithm.MD5.of(lines.toString().getBytes(UTF_8)).hex();
  }
}
