"""The command language: `.lark` files, typed syntax nodes, and the only importer of lark."""
