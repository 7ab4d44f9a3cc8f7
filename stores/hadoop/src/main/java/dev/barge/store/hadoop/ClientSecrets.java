package dev.barge.store.hadoop;

import dev.barge.http.PercentEncoding;
import dev.barge.store.Settings;
import dev.barge.store.StoreException;
import java.io.IOException;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.alias.CredentialProvider;
import org.apache.hadoop.security.alias.CredentialProviderFactory;
import org.jspecify.annotations.Nullable;

/** Lets a connector on a worker read the credential providers that it reads on the client. */
public final class ClientSecrets extends CredentialProviderFactory {
  private static final String NAME = "the connector's credential providers";
  private static final String SCHEME = "barge-client";

  /** Connectors have such keys of their own, some for each bucket. */
  private static final String PATH_SUFFIX = "security.credential.provider.path";

  public static void offer(Configuration configuration, HadoopLogin user, Settings settings) {
    Configuration site = new Configuration(configuration);
    settings.client().offer(NAME, detail -> find(site, user, detail.split("\n", 2)));
  }

  private static List<String> find(Configuration site, HadoopLogin user, String[] keyAndAlias)
      throws StoreException {
    Configuration providers = new Configuration(site);
    providers.set(
        CREDENTIAL_PROVIDER_PATH,
        keyAndAlias[0].endsWith(PATH_SUFFIX) ? site.get(keyAndAlias[0], "") : "");
    try {
      return user.run(
          () ->
              Stream.ofNullable(providers.getPasswordFromCredentialProviders(keyAndAlias[1]))
                  .map(String::new)
                  .toList());
    } catch (IOException | IllegalArgumentException e) {
      throw HadoopSite.unreadable(providers, e);
    }
  }

  /** A setting's value on a worker. */
  static String inPlaceOf(String key, String value, String side) {
    return key.endsWith(PATH_SUFFIX) && !value.isBlank()
        ? SCHEME + "://" + side + "/" + PercentEncoding.encode(key)
        : value;
  }

  @Override
  public @Nullable CredentialProvider createProvider(URI uri, Configuration configuration) {
    return SCHEME.equals(uri.getScheme())
        ? new Provider(WorkerSite.side(uri.getAuthority()), uri.getPath().substring(1))
        : null;
  }

  private static final class Provider extends CredentialProvider {
    private final Settings settings;
    private final String pathKey;

    Provider(Settings settings, String pathKey) {
      this.settings = settings;
      this.pathKey = pathKey;
    }

    @Override
    public @Nullable CredentialEntry getCredentialEntry(String alias) throws StoreException {
      List<String> found = settings.client().<List<String>>query(NAME).ask(pathKey + "\n" + alias);
      if (found.isEmpty()) {
        return null;
      }
      settings.secrets().add(found.get(0));
      // The constructor is only for subclasses.
      return new CredentialEntry(alias, found.get(0).toCharArray()) {};
    }

    @Override
    public List<String> getAliases() throws IOException {
      throw unsupported();
    }

    @Override
    public CredentialEntry createCredentialEntry(String alias, char[] credential)
        throws IOException {
      throw unsupported();
    }

    @Override
    public void deleteCredentialEntry(String alias) throws IOException {
      throw unsupported();
    }

    @Override
    public void flush() throws IOException {
      throw unsupported();
    }

    private static IOException unsupported() {
      return new IOException("A worker can only read the client's credentials, by their names");
    }
  }
}
