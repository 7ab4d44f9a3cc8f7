package dev.barge.bench.store;

import dev.barge.bench.data.DataFile;
import dev.barge.bench.data.Tree;
import dev.barge.testkit.NginxServer;
import dev.barge.testkit.TlsFront;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.Map;

/** Serves the local trees from nginx, behind the same TLS as the fakes. */
public record WebServer(Path dir, NginxServer nginx, TlsFront tls) implements StoreServer {
  public static WebServer start(Path dir)
      throws IOException, InterruptedException, GeneralSecurityException {
    NginxServer nginx = new NginxServer(dir.resolve("nginx"), "");
    try {
      return new WebServer(dir, nginx, TlsFront.start(dir, URI.create(nginx.url("")).getPort()));
    } catch (IOException | GeneralSecurityException e) {
      nginx.close();
      throw e;
    }
  }

  @Override
  public Place placeFor(Tree local) throws IOException {
    String name = local.directory();
    Files.createSymbolicLink(nginx.files().resolve(name), Path.of(local.directoryUri()));
    Path names =
        Files.write(
            dir.resolve(name + ".txt"), local.files().stream().map(DataFile::name).toList());
    return new Place(
        tls.endpoint() + "/" + name + "/",
        List.of("--files-from", names.toString()),
        Map.of("SSL_CERT_FILE", tls.pemFile().toString()));
  }

  @Override
  public void close() {
    nginx.close();
    tls.close();
  }
}
