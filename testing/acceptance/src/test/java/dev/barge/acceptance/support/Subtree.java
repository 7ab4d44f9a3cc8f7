package dev.barge.acceptance.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.store.Names;
import dev.barge.testkit.objectstore.FakeS3;
import dev.barge.testkit.objectstore.OpenUpload;
import dev.barge.testkit.site.BucketSite;
import dev.barge.testkit.site.FakeSite;
import dev.barge.testkit.site.HdfsSite;
import dev.barge.testkit.site.ServerSite;
import dev.barge.testkit.site.Servers;
import dev.barge.testkit.store.FileSite;
import dev.barge.testkit.store.LocalSite;
import dev.barge.testkit.store.Site;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** One directory of a site, which a test edits as a user would and watches while Barge runs. */
public final class Subtree {
  public static final String ROOT = "tree/";

  public final Site site;
  private final FakeS3 fake;

  public Subtree(Site site, FakeS3 fake) {
    this.site = site;
    this.fake = fake;
  }

  public String uri() {
    return site.uri(ROOT);
  }

  public String bucket() {
    return ((BucketSite) site).bucket;
  }

  public void put(String name, byte[] bytes) throws IOException {
    site.put(ROOT + name, bytes);
  }

  public byte[] bytes(String name) throws IOException {
    return site.bytes(ROOT + name);
  }

  /** Whether there is anything for a job to name. */
  public boolean exists() {
    return everything().stream().anyMatch(name -> name.startsWith(ROOT));
  }

  /** Files and directories, without work files and locks. */
  public List<String> names() {
    return everything().stream()
        .filter(name -> name.startsWith(ROOT) && !name.equals(ROOT) && !isWorkFile(name))
        .filter(name -> !isLock(name))
        .map(name -> name.substring(ROOT.length()))
        .toList();
  }

  public List<String> fileNames() {
    return names().stream().filter(name -> !name.endsWith("/")).toList();
  }

  /** Those of the whole site, by their names in it. */
  public List<String> workFiles() {
    return everything().stream().filter(name -> isWorkFile(name) && !isLock(name)).toList();
  }

  /** With their directories. */
  public List<String> locks() {
    return everything().stream().filter(Subtree::isLock).toList();
  }

  private static boolean isWorkFile(String name) {
    return Names.last(name).startsWith(".barge-")
        && !Names.last(name).matches("\\.barge-(merged-.*|layout/)");
  }

  private static boolean isLock(String name) {
    return name.contains(".barge-locks/");
  }

  /** The whole site in order. A walk starts again if something is deleted under it. */
  public List<String> everything() {
    while (true) {
      try {
        return site.names().stream().sorted().toList();
      } catch (IOException | UncheckedIOException e) {
        if (!isAbsence(e)) {
          throw new AssertionError(e);
        }
      }
    }
  }

  private static boolean isAbsence(Throwable failure) {
    return failure instanceof NoSuchFileException
        || failure instanceof FileNotFoundException
        || String.valueOf(failure.getMessage()).matches("(?is).*(not a directory|is a directory).*")
        || failure instanceof NotDirectoryException
        || (failure.getCause() != null && isAbsence(failure.getCause()));
  }

  /** Changes whenever the file does. Empty if there is no such file. */
  public String stamp(String name) throws IOException {
    return stampInSite(ROOT + name);
  }

  public String stampInSite(String name) throws IOException {
    try {
      if (site instanceof LocalSite local) {
        Path path = local.path(name);
        Map<String, Object> stat = Files.readAttributes(path, "unix:isRegularFile,ino,size,ctime");
        return stat.get("isRegularFile").equals(true) ? stat.toString() : "";
      } else if (site instanceof HdfsSite hdfs) {
        var file = hdfs().getClient().getFileInfo(hdfs.absolute(name));
        return file == null || !file.isFile() ? "" : file.getFileId() + ":" + file.getLen();
      }
      return fake.headers(bucket(), name).get("etag");
    } catch (IllegalArgumentException noSuchObject) {
      return "";
    } catch (IOException e) {
      if (!isAbsence(e)) {
        throw e;
      }
      return "";
    }
  }

  public List<OpenUpload> uploads() {
    if (!(site instanceof ServerSite)) {
      return site instanceof FakeSite ? fake.openUploads(bucket()) : List.of();
    }
    var client = Servers.minio().client();
    List<OpenUpload> uploads = new ArrayList<>();
    for (var upload : client.listMultipartUploads(request -> request.bucket(bucket())).uploads()) {
      var listed =
          client.listParts(
              request -> request.bucket(bucket()).key(upload.key()).uploadId(upload.uploadId()));
      uploads.add(
          new OpenUpload(
              upload.key(),
              upload.uploadId(),
              listed.parts().stream().map(part -> part.partNumber()).toList()));
    }
    return uploads;
  }

  /** Deletes a file, or with a trailing slash a directory and all in it. */
  public void delete(String name) throws IOException {
    deleteInSite(ROOT + name);
  }

  public void deleteInSite(String name) throws IOException {
    List<String> doomed = new ArrayList<>(everything());
    doomed.removeIf(other -> !(name.endsWith("/") ? other.startsWith(name) : other.equals(name)));
    Collections.reverse(doomed);
    for (String one : doomed) {
      if (site instanceof LocalSite local) {
        Files.delete(local.path(one));
      } else if (site instanceof HdfsSite hdfs) {
        hdfs().getClient().delete(hdfs.absolute(one), false);
      } else {
        fake.delete(bucket(), one);
      }
    }
  }

  /** Deletes the files that are where the name needs a directory, and the reverse. */
  public void makeRoomFor(String name) throws IOException {
    if (!name.endsWith("/")) {
      delete(name + "/");
    }
    for (String file : fileNames()) {
      if (name.startsWith(file + "/")) {
        delete(file);
      }
    }
  }

  /** On a file system the file keeps its identity and time. */
  public void rename(String from, String to) throws IOException {
    delete(to);
    if (site instanceof FileSite) {
      site.makeDirectory(Names.parent(ROOT + to));
    }
    if (site instanceof LocalSite local) {
      Files.move(local.path(ROOT + from), local.path(ROOT + to));
    } else if (site instanceof HdfsSite) {
      assertThat(hdfs().rename(hdfsPath(from), hdfsPath(to))).isTrue();
    } else {
      put(to, bytes(from));
      delete(from);
    }
  }

  /** Changes the last byte on the server, which keeps the checksum that it holds. */
  public void rot(String name) throws IOException {
    if (site instanceof HdfsSite hdfs) {
      var blocks = hdfs().getClient().getLocatedBlocks(hdfs.absolute(ROOT + name), 0);
      var block = blocks.getLastLocatedBlock().getBlock();
      Path stored = Servers.hdfs().cluster().getBlockFile(0, block).toPath();
      byte[] bytes = Files.readAllBytes(stored);
      bytes[bytes.length - 1] ^= 1;
      Files.write(stored, bytes);
    } else {
      fake.rot(bucket(), ROOT + name);
    }
  }

  /** A bucket lets nobody set a time. */
  public void setModified(String name, long millis) throws IOException {
    if (site instanceof LocalSite local) {
      Files.setLastModifiedTime(local.path(ROOT + name), FileTime.fromMillis(millis));
    } else if (site instanceof HdfsSite) {
      hdfs().setTimes(hdfsPath(name), millis, -1);
    }
  }

  private org.apache.hadoop.fs.Path hdfsPath(String name) {
    return new org.apache.hadoop.fs.Path(((HdfsSite) site).absolute(ROOT + name));
  }

  private static DistributedFileSystem hdfs() {
    return Servers.hdfs().fileSystem();
  }
}
