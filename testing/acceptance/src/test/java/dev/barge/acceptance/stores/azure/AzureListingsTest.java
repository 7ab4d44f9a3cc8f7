package dev.barge.acceptance.stores.azure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.barge.acceptance.support.AzureProxy;
import dev.barge.acceptance.support.Run;
import dev.barge.testkit.store.Site;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A listing of blobs that breaks its contract is never taken for all that there is. */
@Tag("slow")
class AzureListingsTest extends AzureFixture {
  @ParameterizedTest
  @CsvSource({
    "'(?s).+', ''",
    "'(?s).+', <html/>",
    "<Blobs>.*</Blobs>, ''",
    "<Blob><Name>s/d/e.*, </Blobs></EnumerationResults>",
    "<Blob><Name>s/d/e.*</Blob>, <BlobPrefix><Name>s/d/</Name></BlobPrefix>",
    "s/d/e, other",
    "<NextMarker ?/>, <NextMarker>s/</NextMarker>"
  })
  void aMirrorFailsAndDeletesNothing(String pattern, String replacement) throws IOException {
    azure.with("s/a", "s/d/e");
    Site target = local().with("a", "d/e");
    proxy.add(
        (call, next) -> {
          AzureProxy.Reply reply = next.answer(call);
          if (call.operation().equals("GET list") && !call.query("maxresults").equals("1")) {
            reply.body =
                new String(reply.body, UTF_8).replaceAll(pattern, replacement).getBytes(UTF_8);
          }
          return reply;
        });

    Run run = mirror("-Dbarge.attempts=1", "--allow-empty-source", azure.uri("s/"), target.uri(""));

    assertThat(target.leaves("")).contains("a", "d/e");
    assertThat(run.exit()).isNotZero();
  }
}
