# Part of bin/barge, which sets home and java.
#
# An archive of the classes that a copy loads cuts most of the start-up time. It is made on first
# use. Where it cannot be written or does not fit, Barge only starts more slowly.

read -r version <"$home/lib/version"

# Each has a stamp with its modification time. Unpacking an upgrade can move that either way.
inputs=("$java" "$home/lib" "$home/lib/barge-cli.jar")

# In order of preference. Under sudo, HOME may be another user's, and is then left alone.
caches=("$home/cache")
if [[ ${XDG_CACHE_HOME:-} == /* ]]; then
  if [[ -O $XDG_CACHE_HOME || ! -e $XDG_CACHE_HOME ]]; then caches+=("$XDG_CACHE_HOME/barge"); fi
elif [[ ${HOME:-} == /* && -O $HOME ]]; then
  caches+=("$HOME/.cache/barge")
fi
caches+=("${TMPDIR:-/tmp}/barge-cache-$EUID")

# CACHE. Sets class_data. Outside Barge's own directory, it fails unless the cache is the user's.
choose_cache() {
  local key=${java//\//_}/$version.jsa
  if [ "$1" = "$home/cache" ]; then
    class_data=$1/$key
  else
    # Machines that share a home must not replace what another has mapped.
    class_data=$1/classes/$HOSTNAME$home/$key
    [[ -O $1 && ! -L $1 ]]
  fi
}

stamps_match() {
  local i
  for i in "${!inputs[@]}"; do
    [[ ! ${inputs[i]} -nt $class_data.$i && ! ${inputs[i]} -ot $class_data.$i ]] || return 1
  done
}

find_class_data() {
  local cache
  for cache in "${caches[@]}"; do
    if choose_cache "$cache" && [[ -r $class_data && ($cache == "$home/cache" || -O $class_data) ]]; then
      stamps_match && return
    fi
  done
  return 1
}

# CACHE. Barge's own directory is written only if somebody has made "cache" in it.
prepare_cache() {
  local i
  if [ "$1" = "$home/cache" ]; then
    [ -d "$1" ] && choose_cache "$1" || return
  else
    (umask 077 && mkdir -p "$1") && choose_cache "$1" && chmod 700 "$1" || return
  fi
  mkdir -p "${class_data%/*}" && rm -f "$class_data" || return
  for i in "${!inputs[@]}"; do touch -r "${inputs[i]}" "$class_data.$i" || return; done
  # A file system with coarser times would have the archive made at every start.
  stamps_match
}

# FILE CLASS_PATH
dump_from() {
  "$java" "@$home/lib/jvm.options" -Xshare:dump -XX:SharedClassListFile="$home/lib/classes.lst" \
    -XX:SharedArchiveFile="$1" -cp "$2" </dev/null
}

# FILE. Java 17 leaves out a jar whose real path needs escaping in a URL, as a space does. Such jars
# are archived from copies, through a link that afterwards leads to the jars themselves.
dump() (
  if [[ $home != *[!A-Za-z0-9/._+-]* ]]; then
    dump_from "$1" "$home/lib/*"
    exit
  fi
  link=$class_data.lib$$
  copies=$(mktemp -d) || exit
  trap 'rm -rf "$copies"' EXIT
  # Unsorted, as Java expands lib/*.
  # shellcheck disable=SC2010
  class_path=$(ls -f "$home/lib" | grep '\.jar$' | while read -r jar; do printf %s: "$link/$jar"; done)
  cp -p "$home"/lib/*.jar "$copies" && ln -sfn "$copies" "$link" &&
    dump_from "$1" "${class_path%:}" && ln -sfn "$home/lib" "$link"
)

make_class_data() {
  local cache draft mask
  mask=$(umask)
  # Whoever can write class data can run code as those who use it.
  umask go-w
  for cache in "${caches[@]}"; do
    if prepare_cache "$cache" 2>/dev/null; then
      draft=$class_data.draft$$
      # Java handles Ctrl-C, so bash would go on to run the command.
      trap 'rm -f "$draft"; exit 130' INT
      {
        # What other versions and interrupted starts have left.
        find "$cache" -type f \( -name '*.jsa' -o -name '*.jsa.draft*' \) -atime +30 -delete || true
        # An empty archive records a failure, so that it is not tried at every start.
        dump "$draft" || { rm -f "$draft" && touch "$draft"; } || true
        mv -f "$draft" "$class_data" || true
      } >/dev/null 2>&1
      trap - INT
      break
    fi
    class_data=
  done
  umask "$mask"
}
