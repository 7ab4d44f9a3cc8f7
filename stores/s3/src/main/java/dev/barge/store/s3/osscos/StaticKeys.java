package dev.barge.store.s3.osscos;

import dev.barge.store.Location;
import dev.barge.store.Settings;
import dev.barge.store.Settings.Value;
import dev.barge.store.StoreException;
import dev.barge.store.s3.auth.AccessKeys;
import dev.barge.store.s3.auth.KeySource;
import dev.barge.store.s3.auth.ProviderKind;
import dev.barge.store.s3.config.BucketSettings;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keys for OSS or COS that the user gave, and that nothing can renew. */
record StaticKeys(AccessKeys keys) implements KeySource {
  /**
   * The names of a key's three fields, as settings with no prefix or as environment variables.
   * Blanks part a field's several names.
   */
  record Fields(String id, String secret, String token) {}

  /**
   * Where one service's keys may be.
   *
   * @param otherSettings name a source that Barge lacks, and are refused unless settings give keys
   * @param otherVariables the same, and are refused in place of using the machine's role
   * @param cure how to give keys
   */
  record Sources(
      Fields settings,
      List<Fields> variables,
      String otherSettings,
      String otherVariables,
      String cure,
      InstanceRole.Protocol role) {}

  /**
   * Looks in the URI, and then where the connector's providers would.
   *
   * @param usual the kinds to try if no providers are named
   */
  static KeySource find(
      Location location, BucketSettings settings, Sources sources, List<ProviderKind> usual)
      throws StoreException {
    Location.Login login = location.login();
    if (login != null) {
      return hidden(AccessKeys.of(location.toString(), login.id(), login.secret(), null), settings);
    }
    Value id = credential(settings, sources.settings().id());
    Value providers = settings.find("credentials.provider");
    List<ProviderKind> kinds =
        providers == null || ProviderKind.overrules(id, providers, settings)
            ? usual
            : ProviderKind.listedIn(providers);
    for (ProviderKind kind : kinds) {
      AccessKeys keys = null;
      if (kind == ProviderKind.SETTINGS) {
        keys = inSettings(settings, id, sources.settings());
      } else {
        settings.refuse(sources.otherSettings(), sources.cure());
      }
      if (kind == ProviderKind.ENVIRONMENT) {
        for (Fields names : sources.variables()) {
          keys = keys != null ? keys : inEnvironment(settings.settings(), names);
        }
      } else if (kind == ProviderKind.MACHINE) {
        settings.refuse(sources.otherVariables(), sources.cure());
        return new InstanceRole(sources.role(), location, settings.settings()).keys();
      } else if (kind != ProviderKind.SETTINGS) {
        throw ProviderKind.cannotLoad(Objects.requireNonNull(providers), sources.cure());
      }
      if (keys != null) {
        return hidden(keys, settings);
      }
    }
    throw providers != null
        ? ProviderKind.noneHasKeys(providers)
        : StoreException.denied(location.toString(), "no keys are set. " + sources.cure());
  }

  private static StaticKeys hidden(AccessKeys keys, BucketSettings settings) {
    return new StaticKeys(keys.hiddenBy(settings.secrets()));
  }

  private static @Nullable AccessKeys inSettings(
      BucketSettings settings, @Nullable Value id, Fields names) throws StoreException {
    Value secret = credential(settings, names.secret());
    if (id == null) {
      return secret == null ? null : AccessKeys.of(secret.key(), null, secret.text(), null);
    }
    // A token from a weaker source belongs to that source's keys.
    Value token = credential(settings, names.token());
    return AccessKeys.of(
        id.key(),
        id.text(),
        secret == null ? null : secret.text(),
        token == null || settings.beats(id, token) ? null : token.text());
  }

  private static @Nullable Value credential(BucketSettings settings, String names)
      throws StoreException {
    return settings.credential(names.split(" ", -1));
  }

  private static @Nullable AccessKeys inEnvironment(Settings settings, Fields names)
      throws StoreException {
    String id = variable(settings, names.id());
    return id == null
        ? null
        : AccessKeys.of(
            names.id(), id, variable(settings, names.secret()), variable(settings, names.token()));
  }

  private static @Nullable String variable(Settings settings, String names) {
    return settings.clientVariable(names.split(" ", -1));
  }

  @Override
  public AccessKeys current() {
    return keys;
  }

  @Override
  public boolean renew(AccessKeys expired) {
    return false;
  }

  @Override
  public String user() {
    return keys.id();
  }
}
