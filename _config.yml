title: What does a classifier need to know?
author: the book's contributors
copyright: "2027"

# Sphinx would otherwise walk through every file of a virtual environment, on every build.
exclude_patterns: [".*", "*env", node_modules]

execute:
  # Every notebook is run, but by bayesbook/execution.py: in parallel, and afresh when lib changes.
  execute_notebooks: "off"
  stderr_output: severe

parse:
  myst_enable_extensions: [amsmath, colon_fence, dollarmath]

sphinx:
  extra_extensions:
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx.ext.viewcode
    - sphinx_proof
    - sphinx_exercise
    - bayesbook.extension
  recursive_update: true
  config:
    include_patterns: ["book/*.ipynb", "book/*.md"]
    myst_heading_anchors: 4 # each term of the glossary is a heading
    numfig_secnum_depth: 1 # equations are numbered by chapter
    nb_merge_streams: true
    exercise_style: solution_follow_exercise
    html_copy_source: false
    # The reference page. Only reading that page imports the modules that it describes.
    autodoc_default_options:
      members: true
      member-order: bysource
      exclude-members: set_fit_request, set_score_request # scikit-learn adds these
    autodoc_inherit_docstrings: false
    autodoc_preserve_defaults: true
    autodoc_typehints: none
    add_module_names: false
    napoleon_google_docstring: false
    # Types such as "array, shape (N, n)" are words for the reader, and not links.
    napoleon_attr_annotations: false
    napoleon_custom_sections: [[Attributes, params_style]]
    napoleon_use_param: false
    napoleon_use_rtype: false
    toc_object_entries: false
    # Nothing is fetched from outside the page's own folder.
    nb_ipywidgets_js: {}
    html_context:
      default_mode: auto # light or dark, as the reader's system is
    html_theme_options:
      navbar_persistent: [] # without this the menu button does nothing on a phone
      back_to_top_button: false # on a phone it would cover an explorer's sliders
      pygments_dark_style: github-dark
      use_download_button: false
      use_fullscreen_button: false
