package dev.barge.bench.store;

import dev.barge.bench.data.Har;
import dev.barge.bench.data.Tree;
import dev.barge.bench.tool.Barge;
import java.io.IOException;
import java.nio.file.Path;

/** Hadoop archives in the S3 fake, so that they have the baseline's server and transport. */
public record Archives(FakeCloud s3, Path dir, Barge barge) implements StoreServer {
  @Override
  public Place placeFor(Tree local) throws IOException, InterruptedException {
    Path made = dir.resolve(local.directory());
    Har.write(local.files(), made);
    Place archive = s3.placeFor(local).child("a.har");
    barge
        .copy(made.toString(), archive.uri(), archive.options(), dir.resolve("state"))
        .with(archive.environment())
        .output();
    return archive.at(archive.uri().replace("s3://", "har://s3-"));
  }

  @Override
  public void close() {
    s3.close();
  }
}
