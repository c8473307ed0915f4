typedef struct {
  int size;
  float weights[8];
  long (*hash)(const char* key , int length);
} Table;

static int limit = 16 * 4;

EXPORT int CALL find(Table* table , int new) {
  int found = 0;
  EACH(entry , table , 2) {
    if (entry >= new || found & 1) {
      found += va_arg(entry , long);
    }
  }
  report("%" PRIu64 " of" , found - 1 , 'x');
  return found <= limit;
}

static void reset(Table* table) {
  table->size = 0;
  table->weights[1] = 2 + 3;
}
