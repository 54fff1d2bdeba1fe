# The hook that was here before may look at its own name, follow its link or use the files beside
# it. So it runs as `pre-commit`, in a passing copy of this folder that is made of links.
gsd_hooks=$(CDPATH= cd -P "$(dirname "$0")" && pwd) || exit
gsd_kept="$gsd_hooks/pre-commit.before-gsd"
[ -x "$gsd_kept" ] || exit 0
gsd_copy=$(mktemp -d "$gsd_hooks.gsd-XXXXXX" 2>/dev/null) || exec "$gsd_kept" "$@"
trap 'rm -rf "$gsd_copy"' EXIT
trap 'exit 1' HUP INT TERM
echo '*' >"$gsd_copy/.gitignore"
find "$gsd_hooks" -mindepth 1 -maxdepth 1 ! -name pre-commit ! -name .gitignore \
  -exec sh -c 'ln -s "$@" "$0"' "$gsd_copy" {} + || exit
cp -P "$gsd_kept" "$gsd_copy/pre-commit" || exit
"$gsd_copy/pre-commit" "$@"
