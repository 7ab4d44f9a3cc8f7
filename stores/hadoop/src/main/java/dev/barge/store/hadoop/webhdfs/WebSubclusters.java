package dev.barge.store.hadoop.webhdfs;

import dev.barge.http.Json;
import dev.barge.store.Entry;
import dev.barge.store.hadoop.router.Subclusters;
import dev.barge.store.hadoop.webhdfs.WebClient.Request;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Options;
import org.jspecify.annotations.Nullable;

/** What is behind a router's WebHDFS. */
record WebSubclusters(WebClient client, WebReader reader) implements Subclusters {
  @Override
  public @Nullable Entry find(String path) throws IOException {
    return reader.status(path);
  }

  @Override
  public @Nullable String blockPool(String path) throws IOException {
    List<Json> blocks =
        client
            .json(Request.of("GET", "GET_BLOCK_LOCATIONS", path, "length", "1"))
            .object("LocatedBlocks")
            .objects("locatedBlocks");
    return blocks.isEmpty() ? null : blocks.get(0).object("block").text("blockPoolId");
  }

  @Override
  public void renameWithin(String from, String to, Options.Rename option) throws IOException {
    client.run(
        Request.of("PUT", "RENAME", from, "destination", "/" + to, "renameoptions", option.name()),
        null);
  }

  @Override
  public void remove(String path) throws IOException {
    client.run(Request.of("DELETE", "DELETE", path, "recursive", "false"), null);
  }
}
