package dev.barge.store.hadoop.router;

import dev.barge.store.Entry;
import dev.barge.store.RequestGate;
import dev.barge.store.StoreException;
import dev.barge.store.hadoop.HadoopErrors;
import dev.barge.store.hadoop.metadata.FileStatuses;
import java.io.IOException;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolPB;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.ProtocolMetaInfoPB;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.protobuf.ProtocolInfoProtos.GetProtocolSignatureRequestProto;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.jspecify.annotations.Nullable;

/**
 * The router of a federation that a client may be talking to. It speaks a NameNode's protocol, but
 * keeps fewer of its promises, so some calls need others beside them. Paths are absolute.
 */
public final class Router implements Subclusters {
  private static final int MAX_QUESTIONS = 100;

  private final DFSClient client;
  private final URI server;
  private final Configuration configuration;
  private final RequestGate gate;
  private final AtomicInteger failedQuestions = new AtomicInteger();
  private volatile @Nullable Boolean present;

  public Router(DFSClient client, URI server, Configuration configuration, RequestGate gate) {
    this.client = client;
    this.server = server;
    this.configuration = configuration;
    this.gate = gate;
  }

  /** False if the server is a NameNode. Ask once it has answered a call, and so is known to run. */
  public boolean isPresent() {
    Boolean known = present;
    if (known != null) {
      return known;
    }
    try {
      known = !servesFailover();
      present = known;
      return known;
    } catch (IOException | ServiceException | RuntimeException e) {
      // Not every server of this protocol can tell. To take one for a router is safe.
      if (failedQuestions.incrementAndGet() >= MAX_QUESTIONS) {
        present = true;
      }
      return true;
    }
  }

  /** Every NameNode has this protocol, and no router. Hadoop's own way to ask parses its XML. */
  private boolean servesFailover() throws IOException, ServiceException {
    ProtocolMetaInfoPB protocols =
        new ProtobufRpcEngine2()
            .getProtocolMetaInfoProxy(
                RPC.getConnectionIdForProxy(client.getNamenode()),
                configuration,
                NetUtils.getSocketFactory(configuration, ClientProtocol.class))
            .getProxy();
    try {
      GetProtocolSignatureRequestProto question =
          GetProtocolSignatureRequestProto.newBuilder()
              .setProtocol(HAServiceProtocolPB.class.getName())
              .setRpcKind(RPC.RpcKind.RPC_PROTOCOL_BUFFER.name())
              .build();
      return protocols.getProtocolSignature(null, question).getProtocolSignatureCount() > 0;
    } finally {
      RPC.stopProxy(protocols);
    }
  }

  String uri(String path) {
    return server + path;
  }

  /** The entries of a directory, or of a file the one entry with no name. */
  public DirectoryPages list(String path) {
    return new DirectoryPages(client, this, gate, path);
  }

  /**
   * A router answers a listing or a look-up without the subclusters that it cannot reach, and does
   * not say so. But before it calls a file missing in this call, it must have heard from all.
   */
  public void requireAllSubclusters(String absent) throws IOException {
    try {
      client.isFileClosed(absent);
    } catch (IOException e) {
      if (!HadoopErrors.translate(uri(absent), e).isAnswer()) {
        throw new IOException(
            "a subcluster that may hold files here does not answer the router: "
                + StoreException.summary(e));
      }
    }
  }

  /** Keeps the option's promise, through a router too. */
  public void rename(String from, String to, Options.Rename option) throws IOException {
    if (isPresent()) {
      renameAcross(from, to, option);
    } else {
      client.rename(from, to, option);
    }
  }

  /** Gives a directory, if it exists, to all the subclusters that its new files are sent to. */
  public boolean mkdirInAllSubclusters(String directory) throws IOException {
    gate.pass(2);
    HdfsFileStatus status = client.getFileInfo(directory);
    return status != null
        && status.isDirectory()
        && client.getNamenode().mkdirs(directory, status.getPermission(), /* createParent= */ true);
  }

  @Override
  public @Nullable Entry find(String path) throws IOException {
    gate.pass(1);
    HdfsFileStatus status = client.getFileInfo(path);
    return status == null ? null : FileStatuses.ofNameNode(path, status);
  }

  @Override
  public @Nullable String blockPool(String path) throws IOException {
    gate.pass(1);
    LocatedBlocks blocks = client.getNamenode().getBlockLocations(path, 0, 1);
    return blocks.locatedBlockCount() == 0 ? null : blocks.get(0).getBlock().getBlockPoolId();
  }

  @Override
  public void renameWithin(String from, String to, Options.Rename option) throws IOException {
    client.rename(from, to, option);
  }

  @Override
  public void remove(String path) throws IOException {
    gate.pass(1);
    client.delete(path, /* recursive= */ false);
  }
}
