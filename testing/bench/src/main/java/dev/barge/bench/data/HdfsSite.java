package dev.barge.bench.data;

import dev.barge.testkit.HdfsCluster;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.MiniDFSCluster;

/** The benchmark's HDFS. */
public final class HdfsSite implements Site {
  private static final int REMOVAL_POLLS = 3_000;

  private final HdfsCluster hdfs;

  public HdfsSite(HdfsCluster hdfs) {
    this.hdfs = hdfs;
  }

  @Override
  public URI uri(String path) {
    return URI.create(hdfs.uri() + "/" + path);
  }

  @Override
  public void write(String directory, DataFile file) throws IOException {
    try (InputStream in = file.open();
        OutputStream out = hdfs.fileSystem().create(absolute(directory + "/" + file.name()))) {
      in.transferTo(out);
    }
  }

  @Override
  public Map<String, Listed> list(String directory) throws IOException {
    Map<String, Listed> files = new HashMap<>();
    if (hdfs.fileSystem().exists(absolute(directory))) {
      collect(absolute(directory), "", files);
    }
    return files;
  }

  @Override
  public InputStream open(String path) throws IOException {
    return hdfs.fileSystem().open(absolute(path));
  }

  @Override
  public void remove(String directory) throws IOException, InterruptedException {
    if (!hdfs.fileSystem().delete(absolute(directory), true)) {
      return;
    }
    // The DataNode deletes blocks later, in the background, which would fall on the next run.
    MiniDFSCluster cluster = hdfs.cluster();
    int quietPolls = 0;
    for (int poll = 0; quietPolls < 3; poll++) {
      if (poll == REMOVAL_POLLS) {
        throw new IOException("HDFS is still deleting the blocks of " + directory);
      }
      cluster.triggerHeartbeats();
      Thread.sleep(100);
      boolean quiet =
          cluster.getNamesystem().getPendingDeletionBlocks() == 0
              && cluster.getFsDatasetTestUtils(0).getPendingAsyncDeletions() == 0;
      quietPolls = quiet ? quietPolls + 1 : 0;
    }
  }

  private void collect(Path directory, String prefix, Map<String, Listed> files)
      throws IOException {
    for (FileStatus child : hdfs.fileSystem().listStatus(directory)) {
      String name = prefix + child.getPath().getName();
      if (child.isDirectory()) {
        collect(child.getPath(), name + "/", files);
      } else {
        files.put(name, new Listed(child.getLen(), child.getModificationTime()));
      }
    }
  }

  private static Path absolute(String path) {
    return new Path("/" + path);
  }
}
