package dev.barge.bench.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.barge.bench.data.Tree;
import dev.barge.testkit.AzuriteServer;
import dev.barge.testkit.TlsFront;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A container in Azurite, behind the same TLS as the fakes. */
public record AzureContainer(AzuriteServer azurite, TlsFront tls) implements StoreServer {
  private static final String CONTAINER = "data";
  private static final String API_VERSION = "2021-08-06";
  private static final String HMAC = "HmacSHA256";

  /** The signature has a line for each, though this request sends none. */
  private static final int STANDARD_HEADERS = 11;

  public static AzureContainer start(Path dir)
      throws IOException, InterruptedException, GeneralSecurityException {
    AzuriteServer azurite = AzuriteServer.start(dir.resolve("azurite"));
    try {
      createContainer(azurite);
      return new AzureContainer(azurite, TlsFront.start(dir, azurite.endpoint().getPort()));
    } catch (IOException | GeneralSecurityException e) {
      azurite.close();
      throw e;
    }
  }

  /** Barge makes no containers, and Azure's SDK is too much to bring in for one request. */
  private static void createContainer(AzuriteServer azurite)
      throws IOException, InterruptedException, GeneralSecurityException {
    String account = AzuriteServer.ACCOUNT;
    String path = "/" + account + "/" + CONTAINER;
    String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(ZonedDateTime.now(ZoneOffset.UTC));
    String signed =
        "PUT\n%sx-ms-date:%s\nx-ms-version:%s\n/%s%s\nrestype:container"
            .formatted("\n".repeat(STANDARD_HEADERS), date, API_VERSION, account, path);
    Mac mac = Mac.getInstance(HMAC);
    mac.init(new SecretKeySpec(Base64.getDecoder().decode(azurite.key()), HMAC));
    String signature = Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(azurite.endpoint() + path + "?restype=container"))
            .version(HttpClient.Version.HTTP_1_1)
            .timeout(Duration.ofMinutes(1))
            .header("x-ms-date", date)
            .header("x-ms-version", API_VERSION)
            .header("Authorization", "SharedKey " + account + ":" + signature)
            .PUT(HttpRequest.BodyPublishers.noBody())
            .build();
    HttpClient client = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    int status = client.send(request, HttpResponse.BodyHandlers.discarding()).statusCode();
    if (status != 201) {
      throw new IOException("Azurite answered " + status + " when asked for a container");
    }
  }

  @Override
  public Place placeFor(Tree local) {
    return Place.of(
        "wasbs://" + CONTAINER + "@" + AzuriteServer.ACCOUNT + "/" + local.directory(),
        Map.of(
            "fs.azure.endpoint", tls.endpoint().toString(),
            "fs.azure.ca.bundle", tls.pemFile().toString()),
        Map.of("AZURE_STORAGE_KEY", azurite.key()));
  }

  @Override
  public void close() {
    azurite.close();
    tls.close();
  }
}
