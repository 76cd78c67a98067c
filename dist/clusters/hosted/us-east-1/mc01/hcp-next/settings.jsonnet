function(settings='')
  assert settings == '90b196ef22ee' : 'This Application has the settings of another commit, and waits for its ApplicationSet.';
  []
