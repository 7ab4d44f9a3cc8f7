package dev.barge.store.hadoop.hdfs;

import dev.barge.store.Entry;
import dev.barge.store.Probe;
import dev.barge.store.Probes;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopErrors;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.net.NetUtils;

/** Tries the login, the NameNode and the DataNodes apart from each other. */
record HdfsProbes(HdfsClient client) {
  private static final int CONNECT_MILLIS = 3000;

  Probes all() {
    return Probes.of(
            List.of(
                new Probe("login", () -> "as " + client.user()),
                new Probe("namenode", this::askNameNode)))
        .withOfFile(file -> List.of(new Probe("datanode", () -> reachDataNode(file, 0))));
  }

  private String askNameNode() throws StoreException {
    client.serverDefaults("");
    return client.identity() + " answers";
  }

  /** By a bare connection, since Hadoop's client would wait for minutes on a firewall. */
  String reachDataNode(Entry file, long position) throws StoreException {
    LocatedBlocks blocks =
        client.call(
            file.path(),
            () -> client.getLocatedBlocks(HdfsClient.absolute(file.path()), position, 1));
    if (blocks.locatedBlockCount() == 0 || blocks.get(0).getLocations().length == 0) {
      return "none holds a block of " + client.uri(file.path());
    }
    List<String> tried = new ArrayList<>();
    for (DatanodeInfo node : blocks.get(0).getLocations()) {
      String address = node.getXferAddr(client.getConf().isConnectToDnViaHostname());
      try (Socket socket = new Socket()) {
        socket.connect(NetUtils.createSocketAddr(address), CONNECT_MILLIS);
        return address + " answers";
      } catch (IOException e) {
        tried.add(address + ": " + StoreException.summary(e));
      }
    }
    throw StoreException.failed(
        client.uri(file.path()),
        HadoopErrors.NO_DATANODE + " Tried " + String.join("; ", tried) + ".");
  }
}
