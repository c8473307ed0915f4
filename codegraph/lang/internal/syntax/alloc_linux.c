// The static release links musl, whose malloc has one lock for all threads, and
// a parse allocates for every node. So there each thread keeps the small blocks
// that it frees. They stay ordinary blocks of malloc's, which free may be given.
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

#ifndef __GLIBC__

// From tree-sitter's api.h.
void ts_set_allocator(void *(*)(size_t), void *(*)(size_t, size_t), void *(*)(void *, size_t), void (*)(void *));

enum { STEP = 16, LARGEST = 512, MOST_KEPT = 8 << 20 };

static _Thread_local void *kept[LARGEST / STEP + 1]; // list i has blocks of at least i steps
static _Thread_local size_t kept_bytes;

// Tree-sitter does not look for NULL.
static void *or_abort(void *block) {
  if (!block) abort();
  return block;
}

static void *take(size_t size) {
  if (size > LARGEST) return or_abort(malloc(size));
  size_t steps = size ? (size + STEP - 1) / STEP : 1;
  void *block = kept[steps];
  if (!block) return or_abort(malloc(steps * STEP));
  kept[steps] = *(void **)block;
  kept_bytes -= steps * STEP;
  return block;
}

static void give(void *block) {
  size_t steps = malloc_usable_size(block) / STEP;
  if (steps == 0 || steps > LARGEST / STEP || kept_bytes >= MOST_KEPT) {
    free(block);
    return;
  }
  *(void **)block = kept[steps];
  kept[steps] = block;
  kept_bytes += steps * STEP;
}

static void *take_zeroed(size_t count, size_t size) {
  if (count > LARGEST || size > LARGEST) return or_abort(calloc(count, size));
  return memset(take(count * size), 0, count * size);
}

static void *resize(void *block, size_t size) {
  if (!block) return take(size);
  size_t old = malloc_usable_size(block);
  if (size <= old) return block;
  if (old > LARGEST) return or_abort(realloc(block, size));
  void *larger = memcpy(take(size), block, old);
  give(block);
  return larger;
}

// Before any thread exists, because tree-sitter reads these without a lock.
__attribute__((constructor(101))) static void use_thread_cache(void) { ts_set_allocator(take, take_zeroed, resize, give); }

#endif
