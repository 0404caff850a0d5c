// Finds and loads NVIDIA's libraries on first use.
//
// It takes no lock. dlopen has its own, and a thread that holds that one may be
// running a constructor that calls CUDA. Threads that race get the same handle.

#include "Lazy.h"
#include <dlfcn.h>
#include <errno.h>
#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>

enum { OpenFlags = RTLD_LAZY | RTLD_LOCAL };

/// Where libraries lie below a toolkit, a conda prefix, a virtual environment
/// or a folder of Python packages.
static const char *const Layouts[] = {
    "lib64",
    "lib",
    "nvidia/*/lib",
    "lib/python3*/*-packages/nvidia/*/lib",
};

static void *openPath(const char *Path, const struct LazyLibrary *Library);

/// Tries \p Layout below the first \p Length bytes of \p Root.
static void *openBelow(const char *Root, size_t Length, const char *Layout,
                       const struct LazyLibrary *Library) {
  char Pattern[2 * PATH_MAX];
  if (Length == 0 || Length >= PATH_MAX)
    return NULL;
  size_t Used = 0;
  for (size_t I = 0; I < Length; ++I) {
    if (strchr("*?[\\", Root[I]))
      Pattern[Used++] = '\\';
    Pattern[Used++] = Root[I];
  }
  size_t Room = sizeof(Pattern) - Used;
  glob_t Found;
  if ((size_t)snprintf(Pattern + Used, Room, "/%s/%s", Layout,
                       Library->Soname) >= Room ||
      glob(Pattern, 0, NULL, &Found) != 0)
    return NULL;
  void *Handle = NULL;
  for (size_t I = 0; !Handle && I < Found.gl_pathc; ++I)
    Handle = openPath(Found.gl_pathv[I], Library);
  globfree(&Found);
  return Handle;
}

static void *openInRoot(const char *Root, size_t Length,
                        const struct LazyLibrary *Library) {
  void *Handle = NULL;
  for (size_t I = 0; !Handle && I < sizeof(Layouts) / sizeof(*Layouts); ++I)
    Handle = openBelow(Root, Length, Layouts[I], Library);
  return Handle;
}

/// \p Roots are separated by colons, and may be null.
static void *openInRoots(const char *Roots, const struct LazyLibrary *Library) {
  void *Handle = NULL;
  while (!Handle && Roots && *Roots) {
    size_t Length = strcspn(Roots, ":");
    Handle = openBelow(Roots, Length, ".", Library);
    if (!Handle)
      Handle = openInRoot(Roots, Length, Library);
    Roots += Length + (Roots[Length] == ':');
  }
  return Handle;
}

/// Where \p Path lies within a folder of Python packages, tries its wheels.
static void *openBesidePackage(const char *Path,
                               const struct LazyLibrary *Library) {
  static const char Suffix[] = "-packages";
  const char *Found = Path ? strstr(Path, "-packages/") : NULL;
  return Found ? openInRoot(Path, Found - Path + strlen(Suffix), Library)
               : NULL;
}

/// Tries the environment above the program's bin/, as for a venv's python.
static void *openBesideProgram(const struct LazyLibrary *Library) {
  static const char Bin[] = "/bin/";
  const char *Path = (const char *)getauxval(AT_EXECFN);
  const char *Name = Path ? strrchr(Path, '/') : NULL;
  if (!Name || (size_t)(Name + 1 - Path) < strlen(Bin))
    return NULL;
  const char *Folder = Name + 1 - strlen(Bin);
  return strncmp(Folder, Bin, strlen(Bin)) == 0
             ? openInRoot(Path, Folder - Path, Library)
             : NULL;
}

static void *search(const struct LazyLibrary *Library) {
  const char *Only = secure_getenv("SPANCC_LAZY_PATH");
  if (Only && *Only)
    return openInRoots(Only, Library);

  void *Handle = dlopen(Library->Soname, OpenFlags);
  // A privileged program loads nothing from places that its caller chooses.
  if (Handle || getauxval(AT_SECURE))
    return Handle;
  Dl_info Self;
  if (dladdr(Layouts[0], &Self))
    Handle = openBesidePackage(Self.dli_fname, Library);
  if (!Handle)
    Handle = openBesideProgram(Library);

  static const char *const Variables[] = {
      "VIRTUAL_ENV", "CONDA_PREFIX", "PYTHONPATH", "CUDA_HOME", "CUDA_PATH"};
  for (size_t I = 0; !Handle && I < sizeof(Variables) / sizeof(*Variables); ++I)
    Handle = openInRoots(getenv(Variables[I]), Library);
  const char *Home = getenv("HOME");
  if (!Handle && Home)
    Handle = openBelow(Home, strlen(Home),
                       ".local/lib/python3*/*-packages/nvidia/*/lib", Library);
  return Handle ? Handle
                : openInRoots("/usr/local/cuda:/opt/cuda:/usr/local", Library);
}

/// Wheels keep each library in a folder of its own, where the dynamic loader
/// does not look; so those that it needs are loaded first.
static void *openPath(const char *Path, const struct LazyLibrary *Library) {
  void *Handle = dlopen(Path, OpenFlags);
  if (Handle || !Library->Needs)
    return Handle;
  for (const char *const *Name = Library->Needs; *Name; ++Name) {
    struct LazyLibrary Needed = {.Soname = *Name};
    spanccLazyOpen(&Needed, /*MayLoad=*/true);
  }
  return dlopen(Path, OpenFlags);
}

void *spanccLazyOpen(struct LazyLibrary *Library, bool MayLoad) {
  void *Handle = Library->Handle;
  if (Handle || Library->IsAbsent)
    return Handle;
  int SavedError = errno;
  Handle = dlopen(Library->Soname, OpenFlags | RTLD_NOLOAD);
  if (!Handle && MayLoad)
    Handle = search(Library);
  if (Handle)
    Library->Handle = Handle;
  else if (MayLoad)
    Library->IsAbsent = true;
  dlerror(); // The program's own next call must not see our failures.
  errno = SavedError;
  return Handle;
}

void *spanccLazyBind(struct LazyFunction *Function) {
  void *Handle = spanccLazyOpen(Function->Library, /*MayLoad=*/true);
  void *Target = Handle ? dlsym(Handle, Function->Name) : NULL;
  if (!Target)
    Target = Function->Fallback;
  Function->Target = Target;
  return Target;
}
