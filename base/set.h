// A set of the caller's items, in the order of a comparison. It is a balanced tree, and null when empty.
#pragma once

typedef void *Set;
typedef int (*SetOrder)(const void *left, const void *right);

// Returns the equal item that the set had already, or else adds `item` and returns that.
void *set_add(Set *set, void *item, SetOrder order);
// Adds `item`, in the place of any equal one.
void set_put(Set *set, void *item, SetOrder order);
// Null if it has no item equal to `key`.
void *set_find(const Set *set, const void *key, SetOrder order);
// Empties it, and hands each item to `destroy` unless that is null.
void set_free(Set *set, SetOrder order, void (*destroy)(void *item));
