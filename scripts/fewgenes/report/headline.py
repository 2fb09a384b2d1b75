def headline(s): return ""
